import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.flink.FlinkCatalog;

/**
 * Runs a mini cluster and its sessions for flink.py. The argument is Flink's settings in JSON. Each
 * line of the standard input is a Request in JSON, and is answered by a line with either "rows" or
 * "error". Ends with its input.
 */
public class FlinkRunner {
  public record Request(String action, String text, Map<String, String> options) {}

  private final Configuration settings;
  private TableEnvironment session;

  private FlinkRunner(Map<String, String> given) throws Exception {
    settings = Configuration.fromMap(given);
    var shape = new MiniClusterConfiguration.Builder()
                    .setConfiguration(settings.clone())
                    .setNumSlotsPerTaskManager(2);
    var cluster = new MiniCluster(shape.build());
    cluster.start();
    settings.set(RestOptions.PORT, cluster.getRestAddress().get().getPort());
  }

  public static void main(String[] args) throws Exception {
    PrintStream replies = System.out;
    System.setOut(System.err); // Libraries print there too.
    var json = new ObjectMapper();
    var runner = new FlinkRunner(json.readerForMapOf(String.class).readValue(args[0]));
    var requests = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = requests.readLine()) != null;) {
      Map<String, Object> reply;
      try {
        reply = Map.of("rows", runner.answer(json.readValue(line, Request.class)));
      } catch (Exception | LinkageError failure) {
        reply = Map.of("error", ExceptionUtils.stringifyException(failure));
      }
      replies.println(json.writeValueAsString(reply));
    }
    System.exit(0);
  }

  private List<List<Object>> answer(Request request) throws Exception {
    switch (request.action()) {
      case "sql" -> {
        return rowsOf(session.executeSql(request.text()));
      }
      case "new_session" -> newSession();
      case "add_iceberg_catalog" -> addIcebergCatalog(request.text(), request.options());
      default -> throw new IllegalArgumentException("Unknown action " + request.action());
    }
    return List.of();
  }

  private void newSession() {
    if (session != null) {
      for (String name : session.listCatalogs()) {
        session.getCatalog(name).orElseThrow().close();
      }
    }
    session = TableEnvironment.create(settings.clone());
  }

  private void addIcebergCatalog(String name, Map<String, String> properties) {
    var loader = CatalogLoader.hive(name, new org.apache.hadoop.conf.Configuration(), properties);
    session.registerCatalog(
        name, new FlinkCatalog(name, "default", Namespace.empty(), loader, properties, false, -1));
  }

  /** Waits for the statement's job, if it has one. Values that JSON lacks become text. */
  private static List<List<Object>> rowsOf(TableResult result) throws Exception {
    var rows = new ArrayList<List<Object>>();
    try (var iterator = result.collect()) {
      while (iterator.hasNext()) {
        Row row = iterator.next();
        var values = new ArrayList<Object>();
        for (int i = 0; i < row.getArity(); i++) {
          Object value = row.getField(i);
          boolean isPlain = value == null || value instanceof Number || value instanceof Boolean;
          values.add(isPlain ? value : value.toString());
        }
        rows.add(values);
      }
    }
    return rows;
  }
}
