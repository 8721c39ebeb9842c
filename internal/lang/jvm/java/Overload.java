package minihive;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils.ConversionHelper;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector.Category;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory.ObjectInspectorOptions;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * The method of a plain UDF or UDAF that suits some arguments. Hive's own bridges would load its registry of all functions, which
 * takes seconds, and needs jars that Spark's copy of Hive leaves out.
 */
final class Overload {
  // Fewer conversions win, then those within a family of types, then the narrower number.
  private static final long CONVERTED = 1 << 20, OTHER_FAMILY = 1 << 10, IMPOSSIBLE = 1L << 40;

  final Method method;
  private final ConversionHelper conversion;

  Overload(Method method, ObjectInspector[] arguments) throws UDFArgumentException {
    this.method = method;
    method.setAccessible(true);
    conversion = new ConversionHelper(method, arguments);
  }

  static Overload find(Class<?>[] owners, String name, ObjectInspector[] arguments) throws UDFArgumentException {
    List<TypeInfo> types = new ArrayList<>();
    for (ObjectInspector argument : arguments) {
      types.add(Instance.typeOf(argument));
    }
    List<Method> methods = new ArrayList<>();
    for (Class<?> owner : owners) {
      for (Method method : owner.getMethods()) {
        if (method.getName().equals(name) && !method.isBridge() && cost(method, types) < IMPOSSIBLE) {
          methods.add(method);
        }
      }
    }
    if (methods.isEmpty()) {
      throw new UDFArgumentException("no method " + name + " takes " + types);
    }
    methods.sort(Comparator.<Method>comparingLong(method -> cost(method, types)).thenComparing(Method::isVarArgs).thenComparing(Method::toString));
    return new Overload(methods.get(0), arguments);
  }

  ObjectInspector result() {
    return ObjectInspectorFactory.getReflectionObjectInspector(method.getGenericReturnType(), ObjectInspectorOptions.JAVA);
  }

  Object invoke(Object receiver, Object... arguments) throws ReflectiveOperationException {
    return method.invoke(receiver, conversion.convertIfNecessary(arguments));
  }

  private static long cost(Method method, List<TypeInfo> arguments) {
    List<TypeInfo> parameters = TypeInfoUtils.getParameterTypeInfos(method, arguments.size());
    if (parameters == null) {
      return IMPOSSIBLE;
    }
    long sum = 0;
    for (int i = 0; i < arguments.size(); i++) {
      sum += cost(arguments.get(i), parameters.get(i));
    }
    return sum;
  }

  private static long cost(TypeInfo argument, TypeInfo parameter) {
    if (argument.equals(TypeInfoFactory.voidTypeInfo)) {
      return 0;
    }
    if (parameter.equals(TypeInfoFactory.unknownTypeInfo)) {
      return CONVERTED + OTHER_FAMILY + PrimitiveCategory.values().length;
    }
    if (argument.getCategory() != parameter.getCategory()) {
      return IMPOSSIBLE;
    }
    if (argument.getCategory() == Category.LIST) {
      return cost(((ListTypeInfo) argument).getListElementTypeInfo(), ((ListTypeInfo) parameter).getListElementTypeInfo());
    }
    if (argument.getCategory() == Category.MAP) {
      MapTypeInfo from = (MapTypeInfo) argument, to = (MapTypeInfo) parameter;
      return cost(from.getMapKeyTypeInfo(), to.getMapKeyTypeInfo()) + cost(from.getMapValueTypeInfo(), to.getMapValueTypeInfo());
    }
    if (argument.getCategory() == Category.PRIMITIVE) {
      return primitiveCost((PrimitiveTypeInfo) argument, (PrimitiveTypeInfo) parameter);
    }
    return argument.equals(parameter) ? 0 : IMPOSSIBLE;
  }

  private static long primitiveCost(PrimitiveTypeInfo argument, PrimitiveTypeInfo parameter) {
    PrimitiveCategory from = argument.getPrimitiveCategory(), to = parameter.getPrimitiveCategory();
    if (from == to) {
      return 0;
    }
    if (!TypeInfoUtils.implicitConvertible(argument, parameter)) {
      return IMPOSSIBLE;
    }
    boolean sameFamily = PrimitiveObjectInspectorUtils.getPrimitiveGrouping(from) == PrimitiveObjectInspectorUtils.getPrimitiveGrouping(to);
    return CONVERTED + (sameFamily ? 0 : OTHER_FAMILY) + TypeInfoUtils.numericTypeList.indexOf(to) + 1;
  }
}
