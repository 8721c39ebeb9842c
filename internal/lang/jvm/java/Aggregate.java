package minihive;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * A UDAF or a GenericUDAFResolver. It keeps nothing between requests. Each brings the partial results and the new rows of some
 * groups, and gets back one partial or final result for each group.
 */
final class Aggregate extends Instance {
  private GenericUDAFEvaluator mapper, combiner, reducer;
  private ObjectInspector mapped, combined, reduced;

  @Override
  void initialize(Class<?> type, ObjectInspector[] arguments, Message reply) throws Exception {
    mapper = evaluator(type, arguments);
    mapped = mapper.init(Mode.PARTIAL1, arguments);
    ObjectInspector[] partial = {Column.inspector(typeOf(mapped))};
    // Hive's planner takes one evaluator through the modes in turn, so a later mode may rely on what the first has set.
    combiner = evaluator(type, arguments);
    combiner.init(Mode.PARTIAL1, arguments);
    combined = combiner.init(Mode.PARTIAL2, partial);
    reducer = evaluator(type, arguments);
    reducer.init(Mode.PARTIAL1, arguments);
    reduced = reducer.init(Mode.FINAL, partial);
    reply.writeText(typeOf(reduced).getTypeName()).writeText(typeOf(mapped).getTypeName());
    reply.writeInt(typeOf(combined).equals(typeOf(mapped)) ? 1 : 0);
  }

  private GenericUDAFEvaluator evaluator(Class<?> type, ObjectInspector[] arguments) throws Exception {
    if (UDAF.class.isAssignableFrom(type)) {
      return new PlainEvaluator(type, arguments);
    }
    Object function = construct(type);
    if (function instanceof GenericUDAFResolver2) {
      return ((GenericUDAFResolver2) function).getEvaluator(parameterInfo(arguments));
    }
    return ((GenericUDAFResolver) function).getEvaluator(types.toArray(new TypeInfo[0]));
  }

  /** The constructor has gained flags with the versions of Hive. None of them is to be set. */
  private static SimpleGenericUDAFParameterInfo parameterInfo(ObjectInspector[] arguments) throws ReflectiveOperationException {
    Constructor<?> constructor = SimpleGenericUDAFParameterInfo.class.getConstructors()[0];
    Object[] values = new Object[constructor.getParameterCount()];
    Arrays.fill(values, false);
    values[0] = arguments;
    return (SimpleGenericUDAFParameterInfo) constructor.newInstance(values);
  }

  @Override
  void call(Message request, Message reply) throws Exception {
    boolean isFinal = request.readInt() != 0;
    int groups = request.readInt();
    int[] partialOffsets = Column.readOffsets(request, groups);
    Column partials = Column.read(request, typeOf(mapped), partialOffsets[groups]);
    int[] rowOffsets = Column.readOffsets(request, groups);
    Column[] columns = Column.readAll(request, types, rowOffsets[groups]);
    GenericUDAFEvaluator merger = isFinal ? reducer : combiner;
    ColumnBuilder results = new ColumnBuilder(isFinal ? reduced : combined);
    for (int group = 0; group < groups; group++) {
      AggregationBuffer buffer = merger.getNewAggregationBuffer();
      for (int at = partialOffsets[group]; at < partialOffsets[group + 1]; at++) {
        merger.merge(buffer, partials.get(at));
      }
      boolean hasPartials = partialOffsets[group] < partialOffsets[group + 1];
      if (rowOffsets[group] < rowOffsets[group + 1] || !hasPartials) {
        merger.merge(buffer, map(columns, rowOffsets[group], rowOffsets[group + 1]));
      }
      results.add(merger.evaluate(buffer));
    }
    results.writeTo(reply);
  }

  private Object map(Column[] columns, int from, int to) throws HiveException, RowFailure {
    AggregationBuffer buffer = mapper.getNewAggregationBuffer();
    for (int row = from; row < to; row++) {
      try {
        mapper.iterate(buffer, Column.row(columns, row));
      } catch (Throwable cause) {
        throw new RowFailure(row, cause);
      }
    }
    return ObjectInspectorUtils.copyToStandardObject(mapper.terminatePartial(buffer), mapped, ObjectInspectorCopyOption.WRITABLE);
  }
}
