package minihive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** A GenericUDTF. A request without rows closes it, which may make rows too. */
final class Table extends Instance {
  private GenericUDTF function;
  private StructObjectInspector result;
  private ColumnBuilder made;

  @Override
  void initialize(Class<?> type, ObjectInspector[] arguments, Message reply) throws Exception {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      names.add("_col" + i);
    }
    function = (GenericUDTF) construct(type);
    result = function.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(arguments)));
    function.setCollector(row -> made.add(row));
    reply.writeText(typeOf(result).getTypeName());
  }

  @Override
  void call(Message request, Message reply) throws Exception {
    int rows = request.readInt();
    Column[] columns = Column.readAll(request, types, rows);
    made = new ColumnBuilder(result);
    if (rows == 0) {
      function.close();
    }
    for (int row = 0; row < rows; row++) {
      try {
        function.process(Column.row(columns, row));
      } catch (Throwable cause) {
        throw new RowFailure(row, cause);
      }
      reply.writeInt(made.rows());
    }
    reply.writeInt(made.rows());
    made.writeTo(reply);
  }
}
