package minihive;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.BinaryComparable;

/** A column of a reply, made of the objects that a function returns. */
final class ColumnBuilder {
  private final ObjectInspector inspector;
  private final List<ColumnBuilder> children = new ArrayList<>();
  private final BitSet valid = new BitSet();
  private final Message slots = new Message(); // values of a fixed width, or where each of the others ends
  private final Message bytes = new Message();
  private int rows;

  ColumnBuilder(ObjectInspector inspector) {
    this.inspector = inspector;
    switch (inspector.getCategory()) {
      case LIST:
        children.add(new ColumnBuilder(((ListObjectInspector) inspector).getListElementObjectInspector()));
        break;
      case MAP:
        children.add(new ColumnBuilder(((MapObjectInspector) inspector).getMapKeyObjectInspector()));
        children.add(new ColumnBuilder(((MapObjectInspector) inspector).getMapValueObjectInspector()));
        break;
      case STRUCT:
        for (StructField field : ((StructObjectInspector) inspector).getAllStructFieldRefs()) {
          children.add(new ColumnBuilder(field.getFieldObjectInspector()));
        }
        break;
      default:
        break;
    }
  }

  int rows() {
    return rows;
  }

  void add(Object value) {
    valid.set(rows++, value != null);
    switch (inspector.getCategory()) {
      case LIST:
        addList(value, (ListObjectInspector) inspector);
        break;
      case MAP:
        addMap(value, (MapObjectInspector) inspector);
        break;
      case STRUCT:
        addStruct(value, (StructObjectInspector) inspector);
        break;
      default:
        addPrimitive(value, (PrimitiveObjectInspector) inspector);
    }
  }

  private void addList(Object value, ListObjectInspector list) {
    int length = value == null ? 0 : list.getListLength(value);
    for (int i = 0; i < length; i++) {
      children.get(0).add(list.getListElement(value, i));
    }
    slots.writeInt(children.get(0).rows);
  }

  private void addMap(Object value, MapObjectInspector map) {
    if (value != null) {
      for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
        children.get(0).add(entry.getKey());
        children.get(1).add(entry.getValue());
      }
    }
    slots.writeInt(children.get(0).rows);
  }

  private void addStruct(Object value, StructObjectInspector struct) {
    List<? extends StructField> fields = struct.getAllStructFieldRefs();
    for (int i = 0; i < fields.size(); i++) {
      children.get(i).add(value == null ? null : struct.getStructFieldData(value, fields.get(i)));
    }
  }

  private void addPrimitive(Object value, PrimitiveObjectInspector primitive) {
    switch (primitive.getPrimitiveCategory()) {
      case VOID:
        valid.clear(rows - 1);
        slots.writeBoolean(false);
        break;
      case BOOLEAN:
        slots.writeBoolean(value != null && PrimitiveObjectInspectorUtils.getBoolean(value, primitive));
        break;
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        slots.writeLong(value == null ? 0 : PrimitiveObjectInspectorUtils.getLong(value, primitive));
        break;
      case FLOAT:
      case DOUBLE:
        slots.writeLong(value == null ? 0 : Double.doubleToRawLongBits(PrimitiveObjectInspectorUtils.getDouble(value, primitive)));
        break;
      default:
        if (value != null) {
          addBytes(value, primitive);
        }
        slots.writeInt(bytes.length());
    }
  }

  private void addBytes(Object value, PrimitiveObjectInspector primitive) {
    Object held = primitive.preferWritable() ? primitive.getPrimitiveWritableObject(value) : primitive.getPrimitiveJavaObject(value);
    if (held == null) { // a decimal that its type cannot hold
      valid.clear(rows - 1);
    } else if (held instanceof BinaryComparable) {
      bytes.writeBytes(((BinaryComparable) held).getBytes(), ((BinaryComparable) held).getLength());
    } else {
      byte[] raw = held instanceof byte[] ? (byte[]) held : held.toString().getBytes(StandardCharsets.UTF_8);
      bytes.writeBytes(raw, raw.length);
    }
  }

  void writeTo(Message out) {
    int bitmapLength = valid.cardinality() == rows ? 0 : (rows + 7) / 8;
    out.writeInt(bitmapLength).writeBytes(Arrays.copyOf(valid.toByteArray(), bitmapLength), bitmapLength);
    out.write(slots);
    out.write(bytes);
    for (ColumnBuilder child : children) {
      child.writeTo(out);
    }
  }
}
