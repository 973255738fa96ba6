import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.messaging.json.JSONMessageDeserializer;

/**
 * Reads messages of the notification log with Hive's own deserializer, 2.3 or 4.1.
 *
 * <p>Each line of input is a kind, such as CreateTable, a space and a message. Each line of output
 * is `message ` and what all getters return, as a URL's query.
 */
public class HiveEvents {
  public static void main(String[] arguments) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null;) {
      String[] parts = line.split(" ", 2);
      Object message = deserialize(parts[0], parts[1]);
      List<String> results = new ArrayList<>();
      for (Method getter : message.getClass().getMethods()) {
        if (!getter.getName().matches("(get|is)[A-Z].*") || getter.getParameterCount() > 0)
          continue;
        String text = URLEncoder.encode(call(getter, message), StandardCharsets.UTF_8);
        results.add(getter.getName() + "=" + text);
      }
      System.out.println("message " + String.join("&", results));
    }
  }

  private static Object deserialize(String kind, String body) throws Exception {
    Class<?> type = JSONMessageDeserializer.class;
    try {
      return type.getMethod("get" + kind + "Message", String.class)
          .invoke(new JSONMessageDeserializer(), body);
    } catch (NoSuchMethodException absent) {
      // Catalog messages have a class but no method, so they go to the deserializer's mapper.
      Field field = type.getDeclaredField("mapper");
      field.setAccessible(true);
      Class<?> message = Class.forName(type.getPackageName() + ".JSON" + kind + "Message");
      return field.getType()
          .getMethod("readValue", String.class, Class.class)
          .invoke(field.get(null), body, message);
    }
  }

  /** Embedded objects are only parsed here, and lists of them only as they are walked. */
  private static String call(Method getter, Object message) throws Exception {
    try {
      Object result = getter.invoke(message);
      if (!(result instanceof Iterable<?> elements))
        return String.valueOf(result);
      List<Object> list = new ArrayList<>();
      elements.forEach(list::add);
      return list.toString();
    } catch (InvocationTargetException failure) {
      return "threw " + failure.getCause();
    }
  }
}
