package minihive;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Answers minihive's requests on the standard streams, and ends when they close. protocol.go describes the messages. */
public final class Host {
  private static final int DESCRIBE = 0, OPEN = 1, CALL = 2, RESET = 3;
  private static final int SUCCEEDED = 0, FAILED = 1;
  private static final int NO_CLASS = -2;

  private final OutputStream replies = new FileOutputStream(FileDescriptor.out);
  private final Map<String, ClassLoader> loaders = new HashMap<>();
  private final Map<Integer, Instance> instances = new ConcurrentHashMap<>();

  public static void main(String[] args) {
    InputStream requests = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    // A function must neither print into the replies nor read the requests.
    System.setOut(System.err);
    System.setIn(new ByteArrayInputStream(new byte[0]));
    try {
      new Host().serve(new DataInputStream(requests));
    } catch (Throwable end) {
      end.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0); // whatever threads or shutdown hooks the functions have left
    }
  }

  private void serve(DataInputStream requests) throws IOException {
    replies.write("\nminihive is ready\n".getBytes(StandardCharsets.UTF_8));
    ExecutorService threads = Executors.newCachedThreadPool();
    while (true) {
      byte[] request = new byte[Integer.reverseBytes(requests.readInt())];
      requests.readFully(request);
      threads.execute(() -> answer(new Message(request)));
    }
  }

  private void answer(Message request) {
    int id = request.readInt();
    Message reply = new Message().writeInt(id).writeInt(SUCCEEDED);
    try {
      dispatch(request, reply);
    } catch (Instance.RowFailure failure) {
      reply = failure(id, failure.row, failure.getCause());
    } catch (ClassNotFoundException missing) {
      reply = failure(id, NO_CLASS, missing);
    } catch (Throwable cause) {
      reply = failure(id, -1, cause);
    }
    try {
      synchronized (replies) {
        reply.sendTo(replies);
      }
    } catch (IOException gone) {
      Runtime.getRuntime().halt(0);
    }
  }

  private void dispatch(Message request, Message reply) throws Exception {
    switch (request.readInt()) {
      case DESCRIBE:
        Instance.describe(readClass(request), reply);
        break;
      case OPEN:
        int handle = request.readInt();
        instances.put(handle, Instance.open(readClass(request), request, reply));
        break;
      case CALL:
        Instance instance = instances.get(request.readInt());
        Thread.currentThread().setContextClassLoader(instance.loader);
        instance.call(request, reply);
        break;
      case RESET:
        List<Instance> finished = new ArrayList<>(instances.values());
        instances.clear();
        for (Instance each : finished) {
          each.close();
        }
        break;
      default:
        throw new IOException("unknown request");
    }
  }

  private Class<?> readClass(Message request) throws Exception {
    List<File> jars = new ArrayList<>();
    for (int count = request.readInt(); count > 0; count--) {
      jars.add(new File(request.readText()));
    }
    ClassLoader loader = loaderOf(jars);
    Thread.currentThread().setContextClassLoader(loader);
    return Class.forName(request.readText(), true, loader);
  }

  /** A jar that has been rebuilt gets a new loader. */
  private synchronized ClassLoader loaderOf(List<File> jars) throws IOException {
    StringBuilder key = new StringBuilder();
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      File jar = jars.get(i);
      key.append(jar).append(' ').append(jar.lastModified()).append(' ').append(jar.length()).append('\n');
      urls[i] = jar.toURI().toURL();
    }
    return loaders.computeIfAbsent(key.toString(), unused -> new URLClassLoader(urls, Host.class.getClassLoader()));
  }

  /** Reports the innermost cause, since Hive wraps a function's exception several times. */
  private static Message failure(int id, int row, Throwable thrown) {
    final int mostWrappings = 20;
    Throwable cause = thrown;
    String reason = "";
    for (int i = 0; i < mostWrappings && cause.getCause() != null; i++) {
      if (cause.getMessage() != null && !isPlumbing(cause)) {
        reason = cause.getMessage() + ": ";
      }
      cause = cause.getCause();
    }
    StackTraceElement[] frames = cause.getStackTrace();
    String place = row >= 0 && frames.length > 0 ? " at " + frames[0] : "";
    return new Message().writeInt(id).writeInt(FAILED).writeInt(row).writeText(reason + cause + place);
  }

  /** Whether an exception was thrown by Hive or by reflection, and so says nothing of its own. */
  private static boolean isPlumbing(Throwable wrapper) {
    StackTraceElement[] frames = wrapper.getStackTrace();
    return frames.length == 0 || frames[0].getClassName().matches("(org\\.apache\\.hadoop|java|jdk|sun)\\..*");
  }
}
