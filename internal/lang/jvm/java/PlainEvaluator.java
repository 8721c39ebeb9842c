package minihive;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Gives a plain UDAF, whose state is an object of one of its inner classes, the interface of a generic one. */
final class PlainEvaluator extends GenericUDAFEvaluator {
  private static final ObjectInspector[] NONE = {};

  private final Class<?> state;
  private final Overload iterate, terminatePartial, terminate;
  private Overload merge;

  private static final class Buffer extends AbstractAggregationBuffer {
    UDAFEvaluator state;
  }

  PlainEvaluator(Class<?> function, ObjectInspector[] arguments) throws HiveException {
    Class<?>[] candidates = Arrays.stream(function.getClasses()).filter(UDAFEvaluator.class::isAssignableFrom).toArray(Class<?>[]::new);
    iterate = Overload.find(candidates, "iterate", arguments);
    state = Arrays.stream(candidates).filter(c -> Arrays.asList(c.getMethods()).contains(iterate.method)).findFirst().get();
    terminatePartial = method("terminatePartial", NONE);
    terminate = method("terminate", NONE);
  }

  private Overload method(String name, ObjectInspector[] arguments) throws HiveException {
    return Overload.find(new Class<?>[] {state}, name, arguments);
  }

  @Override
  public ObjectInspector init(Mode mode, ObjectInspector[] arguments) throws HiveException {
    super.init(mode, arguments);
    if (mode != Mode.PARTIAL1) {
      merge = new Overload(Arrays.stream(state.getMethods()).filter(m -> m.getName().equals("merge")).findFirst().get(), arguments);
    }
    return (mode == Mode.FINAL ? terminate : terminatePartial).result();
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() throws HiveException {
    Buffer buffer = new Buffer();
    try {
      buffer.state = (UDAFEvaluator) Instance.construct(state);
    } catch (ReflectiveOperationException cause) {
      throw new HiveException((String) null, cause);
    }
    reset(buffer);
    return buffer;
  }

  @Override
  public void reset(AggregationBuffer buffer) {
    ((Buffer) buffer).state.init();
  }

  @Override
  public void iterate(AggregationBuffer buffer, Object[] arguments) throws HiveException {
    call(iterate, buffer, arguments);
  }

  @Override
  public Object terminatePartial(AggregationBuffer buffer) throws HiveException {
    return call(terminatePartial, buffer);
  }

  @Override
  public void merge(AggregationBuffer buffer, Object partial) throws HiveException {
    call(merge, buffer, new Object[] {partial});
  }

  @Override
  public Object terminate(AggregationBuffer buffer) throws HiveException {
    return call(terminate, buffer);
  }

  private static Object call(Overload method, AggregationBuffer buffer, Object... arguments) throws HiveException {
    try {
      return method.invoke(((Buffer) buffer).state, arguments);
    } catch (ReflectiveOperationException cause) {
      throw new HiveException((String) null, cause);
    }
  }
}
