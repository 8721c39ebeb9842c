package minihive;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A function that has been initialized for the arguments of one call. It serves one of minihive's workers. */
abstract class Instance {
  private static final int SCALAR = 0, TABLE = 1, AGGREGATE = 2;

  final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  final List<TypeInfo> types = new ArrayList<>();

  /** Says on which row of a request a function has thrown. */
  static final class RowFailure extends Exception {
    final int row;

    RowFailure(int row, Throwable cause) {
      super(cause);
      this.row = row;
    }
  }

  /** Writes the types of what the function makes. */
  abstract void initialize(Class<?> function, ObjectInspector[] arguments, Message reply) throws Exception;

  abstract void call(Message request, Message reply) throws Exception;

  void close() throws Exception {}

  static void describe(Class<?> function, Message reply) {
    boolean isVolatile = false;
    for (Class<?> level = function; level != null; level = level.getSuperclass()) {
      UDFType promise = level.getDeclaredAnnotation(UDFType.class);
      isVolatile |= promise != null && (!promise.deterministic() || promise.stateful());
    }
    reply.writeInt(kindOf(function)).writeInt(isVolatile ? 1 : 0);
  }

  private static int kindOf(Class<?> function) {
    if (UDF.class.isAssignableFrom(function) || GenericUDF.class.isAssignableFrom(function)) {
      return SCALAR;
    }
    if (GenericUDTF.class.isAssignableFrom(function)) {
      return TABLE;
    }
    if (UDAF.class.isAssignableFrom(function) || GenericUDAFResolver.class.isAssignableFrom(function)) {
      return AGGREGATE;
    }
    throw new IllegalArgumentException(function.getName() + " is not a UDF, GenericUDF, GenericUDTF, UDAF or GenericUDAFResolver");
  }

  static Instance open(Class<?> function, Message request, Message reply) throws Exception {
    int kind = kindOf(function);
    Instance instance = kind == SCALAR ? new Scalar() : kind == TABLE ? new Table() : new Aggregate();
    ObjectInspector[] arguments = new ObjectInspector[request.readInt()];
    for (int i = 0; i < arguments.length; i++) {
      TypeInfo type = TypeInfoUtils.getTypeInfoFromTypeString(request.readText());
      instance.types.add(type);
      arguments[i] = Column.inspector(type);
      boolean isConstant = request.readInt() != 0;
      if (isConstant) {
        arguments[i] = ObjectInspectorUtils.getConstantObjectInspector(arguments[i], Column.read(request, type, 1).get(0));
      }
    }
    instance.initialize(function, arguments, reply);
    return instance;
  }

  /** As in Hive, the constructor need not be public. */
  static Object construct(Class<?> function) throws ReflectiveOperationException {
    Constructor<?> constructor = function.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  static TypeInfo typeOf(ObjectInspector inspector) {
    return TypeInfoUtils.getTypeInfoFromObjectInspector(inspector);
  }
}
