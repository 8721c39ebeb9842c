package minihive;

import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** A UDF or a GenericUDF. */
final class Scalar extends Instance {
  private Object function;
  private Overload evaluate; // of a plain UDF
  private ObjectInspector result;

  @Override
  void initialize(Class<?> type, ObjectInspector[] arguments, Message reply) throws Exception {
    function = construct(type);
    if (function instanceof GenericUDF) {
      result = ((GenericUDF) function).initialize(arguments);
    } else {
      evaluate = Overload.find(new Class<?>[] {type}, "evaluate", arguments);
      result = evaluate.result();
    }
    reply.writeText(typeOf(result).getTypeName());
  }

  @Override
  void call(Message request, Message reply) throws RowFailure {
    int rows = request.readInt();
    Column[] columns = Column.readAll(request, types, rows);
    ColumnBuilder results = new ColumnBuilder(result);
    for (int row = 0; row < rows; row++) {
      try {
        results.add(evaluate(Column.row(columns, row)));
      } catch (Throwable cause) {
        throw new RowFailure(row, cause);
      }
    }
    results.writeTo(reply);
  }

  private Object evaluate(Object[] values) throws Exception {
    if (evaluate != null) {
      return evaluate.invoke(function, values);
    }
    GenericUDF.DeferredObject[] arguments = new GenericUDF.DeferredObject[values.length];
    for (int i = 0; i < values.length; i++) {
      arguments[i] = new GenericUDF.DeferredJavaObject(values[i]);
    }
    return ((GenericUDF) function).evaluate(arguments);
  }

  @Override
  void close() throws Exception {
    if (function instanceof GenericUDF) {
      ((GenericUDF) function).close();
    }
  }
}
