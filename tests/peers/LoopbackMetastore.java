import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/**
 * Serves Hive 2.3's own handler on the loopback port given as the only argument. Hive's main class
 * always listens on every interface, which an unauthenticated test server must not.
 */
public class LoopbackMetastore {
  public static void main(String[] args) throws Exception {
    var settings = new HiveConf(HiveMetaStore.HMSHandler.class);
    var handler = HiveMetaStore.newRetryingHMSHandler(
        new HiveMetaStore.HMSHandler("loopback", settings, false), settings);
    var address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]));
    var options = new TThreadPoolServer.Args(new TServerSocket(address))
                      .processor(new TUGIBasedProcessor<>(handler))
                      .transportFactory(new TUGIContainingTransport.Factory());
    new TThreadPoolServer(options).serve();
  }
}
