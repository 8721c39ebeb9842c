import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLServerSocketFactory;
import javax.security.sasl.Sasl;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.AcidEventListener;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hadoop.hive.thrift.HadoopThriftAuthBridge;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportFactory;

/**
 * Serves Hive's metastore on the loopback address alone, which Hive's own main class cannot do.
 *
 * <p>The arguments are a keytab, its principal, and three ports: a plain one, one with Kerberos, and one with Kerberos over TLS.
 */
class LoopbackMetastore {
  private final HiveMetaStore.HMSHandler store;
  private final TProcessor calls;

  public static void main(String[] args) throws Exception {
    TTransportFactory plain = new TTransportFactory();
    TTransportFactory kerberos = kerberosTransports(args[0], args[1]);
    LoopbackMetastore metastore = new LoopbackMetastore();
    metastore.listen(SSLServerSocketFactory.getDefault(), args[4], kerberos);
    metastore.listen(ServerSocketFactory.getDefault(), args[3], kerberos);
    metastore.listen(ServerSocketFactory.getDefault(), args[2], plain); // last, since the script waits for this port
  }

  LoopbackMetastore() throws Exception {
    HiveConf settings = new HiveConf();
    store = new HiveMetaStore.HMSHandler("minihive", settings, false);
    IHMSHandler retrying = HiveMetaStore.newRetryingHMSHandler(store, settings);
    dropAcidListener();
    calls = new ThriftHiveMetastore.Processor<>(retrying);
  }

  /** Hive's own SASL transport, offering every level of protection. */
  static TTransportFactory kerberosTransports(String keytab, String principal) throws TException {
    Configuration hadoop = new Configuration();
    hadoop.set("hadoop.security.authentication", "kerberos");
    UserGroupInformation.setConfiguration(hadoop);
    HadoopThriftAuthBridge.Server server = ShimLoader.getHadoopThriftAuthBridge().createServer(keytab, principal);
    return server.createTransportFactory(Map.of(Sasl.QOP, "auth,auth-int,auth-conf", Sasl.SERVER_AUTH, "true"));
  }

  /** That listener hears of every dropped database, and needs a connection pool that Spark does not ship. */
  void dropAcidListener() throws ReflectiveOperationException {
    Field listeners = HiveMetaStore.HMSHandler.class.getDeclaredField("listeners");
    listeners.setAccessible(true);
    ((List<?>) listeners.get(store)).removeIf(listener -> listener instanceof AcidEventListener);
  }

  void listen(ServerSocketFactory sockets, String port, TTransportFactory transports) throws IOException {
    int backlog = 50;
    ServerSocket listener = sockets.createServerSocket(Integer.parseInt(port), backlog, InetAddress.getLoopbackAddress());
    new Thread(() -> accept(listener, transports)).start();
  }

  void accept(ServerSocket listener, TTransportFactory transports) {
    try (listener) {
      while (true) {
        Socket client = listener.accept();
        new Thread(() -> serve(client, transports)).start();
      }
    } catch (IOException failure) {
      failure.printStackTrace();
    }
  }

  void serve(Socket client, TTransportFactory transports) {
    try (TSocket socket = new TSocket(client)) {
      TTransport transport = transports.getTransport(socket);
      TBinaryProtocol protocol = new TBinaryProtocol(transport);
      while (true) {
        calls.process(protocol, protocol);
      }
    } catch (TException | RuntimeException disconnected) {
      store.shutdown(); // closes this thread's database connection, not the server
    }
  }
}
