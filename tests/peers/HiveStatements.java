import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Runs statements through Hive's Driver, from 2.3 to 4.1, in one session.
 *
 * <p>Each line of input is a statement. Each line of output is `ok` and the rows, or `error` and
 * its message. Statements, rows and messages are URL-encoded.
 */
public class HiveStatements {
  /** Hive 3 insists on being loaded by a URLClassLoader, as all programs were in Java 8. */
  public static void main(String[] arguments) throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      path.add(new File(entry).toURI().toURL());
    }
    ClassLoader loader =
        new URLClassLoader(path.toArray(URL[] ::new), ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    loader.loadClass("HiveStatements").getMethod("serve").invoke(null);
  }

  public static void serve() throws Exception {
    PrintStream replies = System.out;
    System.setOut(System.err);
    HiveConf conf = new HiveConf();
    SessionState.start(conf);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null;) {
      try {
        List<String> rows = run(conf, URLDecoder.decode(line, StandardCharsets.UTF_8));
        rows.replaceAll(HiveStatements::encode);
        rows.add(0, "ok");
        replies.println(String.join(" ", rows));
      } catch (Exception | LinkageError error) {
        error.printStackTrace();
        replies.println("error " + encode(error.toString()));
      }
      replies.flush();
    }
    System.exit(0);
  }

  private static List<String> run(HiveConf conf, String statement) throws Exception {
    List<String> rows = new ArrayList<>();
    if (statement.startsWith("SET ")) {
      String[] setting = statement.substring("SET ".length()).split("=", 2);
      conf.set(setting[0], setting[1]);
      if (setting[0].equals("hive.metastore.uris"))
        Hive.closeCurrent();
      return rows;
    }
    Driver driver = new Driver(conf);
    try {
      throwIfFailed(driver.run(statement));
      while (driver.getResults(rows)) {
      }
      return rows;
    } finally {
      driver.close();
      driver.destroy();
    }
  }

  /** Hive 4 throws a failure, while Hive 2 and 3 return it. */
  private static void throwIfFailed(Object response) throws Exception {
    Class<?> type = response.getClass();
    try {
      if (type.getMethod("getResponseCode").invoke(response).equals(0))
        return;
    } catch (NoSuchMethodException hive4) {
      return;
    }
    throw new Exception((String) type.getMethod("getErrorMessage").invoke(response));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
