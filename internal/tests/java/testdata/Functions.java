package example;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.Text;

/** A function of each kind. */
public class Functions {
  static final ObjectInspector STRING = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  static final ObjectInspector INT = PrimitiveObjectInspectorFactory.javaIntObjectInspector;

  public static class Shout extends UDF {
    public Text evaluate(Text s) {
      return s == null ? new Text("nothing") : new Text(s.toString().toUpperCase() + "!");
    }
  }

  public static class Overloaded extends UDF {
    public String evaluate(Long n) { return "long " + n; }
    public String evaluate(Double n) { return "double " + n; }
    public String evaluate(String s) { return "string " + s; }
    public List<String> evaluate(List<String> list, String... more) {
      List<String> all = new ArrayList<>(list == null ? Arrays.asList("none") : list);
      all.addAll(Arrays.asList(more));
      return all;
    }
  }

  @UDFType(deterministic = false, stateful = true)
  public static class Counter extends UDF {
    private int calls;

    public int evaluate() { return ++calls; }
  }

  public static class Misbehave extends UDF {
    public String evaluate(String how) throws InterruptedException {
      System.out.println("about to " + how);
      switch (how) {
        case "throw": throw new IllegalStateException("no good");
        case "exit": System.exit(3); break;
        case "hang": Thread.sleep(Long.MAX_VALUE); break;
        default: break;
      }
      return java.lang.management.ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
    }
  }

  /** Puts its second argument into a struct, under the name that its first gives. */
  public static class Wrap extends GenericUDF {
    private ObjectInspector value;

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      String name = ((ConstantObjectInspector) arguments[0]).getWritableConstantValue().toString();
      value = arguments[1];
      ObjectInspector copy = ObjectInspectorUtils.getStandardObjectInspector(value, ObjectInspectorUtils.ObjectInspectorCopyOption.JAVA);
      return ObjectInspectorFactory.getStandardStructObjectInspector(Arrays.asList(name), Arrays.asList(copy));
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      return new Object[] {ObjectInspectorUtils.copyToStandardJavaObject(arguments[1].get(), value)};
    }

    @Override
    public String getDisplayString(String[] arguments) { return "wrap"; }
  }

  /** Makes a row of each word, and at the end one with their number. */
  public static class Words extends GenericUDTF {
    private PrimitiveObjectInspector input;
    private int count;

    @Override
    public StructObjectInspector initialize(ObjectInspector[] arguments) {
      input = (PrimitiveObjectInspector) arguments[0];
      return ObjectInspectorFactory.getStandardStructObjectInspector(Arrays.asList("word", "size"), Arrays.asList(STRING, INT));
    }

    @Override
    public void process(Object[] arguments) throws HiveException {
      String text = PrimitiveObjectInspectorUtils.getString(arguments[0], input);
      for (String word : text == null ? new String[0] : text.split(" ")) {
        count++;
        forward(new Object[] {word, word.length()});
      }
    }

    @Override
    public void close() throws HiveException { forward(new Object[] {null, count}); }
  }

  public static class Mean extends UDAF {
    public static class Sums {
      long total, count;
    }

    public static class Evaluator implements UDAFEvaluator {
      private Sums sums = new Sums();

      @Override
      public void init() { sums = new Sums(); }

      public boolean iterate(Long n) {
        if (n != null) {
          sums.total += n;
          sums.count++;
        }
        return true;
      }

      public Sums terminatePartial() { return sums.count == 0 ? null : sums; }

      public boolean merge(Sums other) {
        if (other != null) {
          sums.total += other.total;
          sums.count += other.count;
        }
        return true;
      }

      public Double terminate() { return sums.count == 0 ? null : (double) sums.total / sums.count; }
    }
  }

  public static class Longest extends AbstractGenericUDAFResolver {
    @Override
    public GenericUDAFEvaluator getEvaluator(TypeInfo[] arguments) { return new Evaluator(); }

    public static class Evaluator extends GenericUDAFEvaluator {
      private transient PrimitiveObjectInspector input;

      static class Best extends AbstractAggregationBuffer {
        String text;
      }

      @Override
      public ObjectInspector init(Mode mode, ObjectInspector[] arguments) throws HiveException {
        super.init(mode, arguments);
        input = (PrimitiveObjectInspector) arguments[0];
        return STRING;
      }

      @Override
      public AggregationBuffer getNewAggregationBuffer() { return new Best(); }

      @Override
      public void reset(AggregationBuffer buffer) { ((Best) buffer).text = null; }

      @Override
      public void iterate(AggregationBuffer buffer, Object[] arguments) { merge(buffer, arguments[0]); }

      @Override
      public void merge(AggregationBuffer buffer, Object value) {
        Best best = (Best) buffer;
        String text = PrimitiveObjectInspectorUtils.getString(value, input);
        if (text != null && (best.text == null || text.length() > best.text.length())) {
          best.text = text;
        }
      }

      @Override
      public Object terminatePartial(AggregationBuffer buffer) { return terminate(buffer); }

      @Override
      public Object terminate(AggregationBuffer buffer) { return ((Best) buffer).text; }
    }
  }
}
