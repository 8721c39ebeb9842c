package minihive;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** A column of a request. It gives its rows as Hive's standard writable objects. column.go describes the layout. */
@FunctionalInterface
interface Column {
  Object get(int row);

  static ObjectInspector inspector(TypeInfo type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
  }

  static Column read(Message in, TypeInfo type, int rows) {
    ByteBuffer bytes = in.bytes();
    int bitmapLength = in.readInt();
    int bitmap = in.skip(bitmapLength);
    Column values = readValues(in, type, rows);
    if (bitmapLength == 0) {
      return values;
    }
    return row -> (bytes.get(bitmap + row / 8) >> row % 8 & 1) == 0 ? null : values.get(row);
  }

  static Column[] readAll(Message in, List<TypeInfo> types, int rows) {
    Column[] columns = new Column[types.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = read(in, types.get(i), rows);
    }
    return columns;
  }

  static Object[] row(Column[] columns, int row) {
    Object[] values = new Object[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns[i].get(row);
    }
    return values;
  }

  static Column readValues(Message in, TypeInfo type, int rows) {
    switch (type.getCategory()) {
      case PRIMITIVE:
        return readPrimitives(in, (PrimitiveTypeInfo) type, rows);
      case LIST:
        return readLists(in, (ListTypeInfo) type, rows);
      case MAP:
        return readMaps(in, (MapTypeInfo) type, rows);
      case STRUCT:
        Column[] members = readAll(in, ((StructTypeInfo) type).getAllStructFieldTypeInfos(), rows);
        return row -> new ArrayList<>(Arrays.asList(row(members, row)));
      default:
        throw new IllegalArgumentException("a Java function cannot take the type " + type);
    }
  }

  static int[] readOffsets(Message in, int rows) {
    int[] offsets = new int[rows + 1];
    for (int i = 1; i <= rows; i++) {
      offsets[i] = in.readInt();
    }
    return offsets;
  }

  static Column readLists(Message in, ListTypeInfo type, int rows) {
    int[] offsets = readOffsets(in, rows);
    Column elements = read(in, type.getListElementTypeInfo(), offsets[rows]);
    return row -> {
      List<Object> list = new ArrayList<>(offsets[row + 1] - offsets[row]);
      for (int at = offsets[row]; at < offsets[row + 1]; at++) {
        list.add(elements.get(at));
      }
      return list;
    };
  }

  static Column readMaps(Message in, MapTypeInfo type, int rows) {
    int[] offsets = readOffsets(in, rows);
    Column keys = read(in, type.getMapKeyTypeInfo(), offsets[rows]);
    Column values = read(in, type.getMapValueTypeInfo(), offsets[rows]);
    return row -> {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int at = offsets[row]; at < offsets[row + 1]; at++) {
        map.put(keys.get(at), values.get(at));
      }
      return map;
    };
  }

  static Column readPrimitives(Message in, PrimitiveTypeInfo type, int rows) {
    ByteBuffer bytes = in.bytes();
    int start = in.length();
    switch (type.getPrimitiveCategory()) {
      case VOID:
        in.skip(rows);
        return row -> null;
      case BOOLEAN:
        in.skip(rows);
        return row -> new BooleanWritable(bytes.get(start + row) != 0);
      case BYTE:
        in.skip(Long.BYTES * rows);
        return row -> new ByteWritable((byte) bytes.getLong(start + Long.BYTES * row));
      case SHORT:
        in.skip(Long.BYTES * rows);
        return row -> new ShortWritable((short) bytes.getLong(start + Long.BYTES * row));
      case INT:
        in.skip(Long.BYTES * rows);
        return row -> new IntWritable((int) bytes.getLong(start + Long.BYTES * row));
      case LONG:
        in.skip(Long.BYTES * rows);
        return row -> new LongWritable(bytes.getLong(start + Long.BYTES * row));
      case FLOAT:
        in.skip(Double.BYTES * rows);
        return row -> new FloatWritable((float) bytes.getDouble(start + Double.BYTES * row));
      case DOUBLE:
        in.skip(Double.BYTES * rows);
        return row -> new DoubleWritable(bytes.getDouble(start + Double.BYTES * row));
      default:
        return readStrings(in, type, rows);
    }
  }

  static Column readStrings(Message in, PrimitiveTypeInfo type, int rows) {
    byte[] bytes = in.bytes().array();
    int[] offsets = readOffsets(in, rows);
    int start = in.skip(offsets[rows]);
    Column texts = row -> {
      Text text = new Text();
      text.set(bytes, start + offsets[row], offsets[row + 1] - offsets[row]);
      return text;
    };
    switch (type.getPrimitiveCategory()) {
      case STRING:
        return texts;
      case BINARY:
        return row -> new BytesWritable(Arrays.copyOfRange(bytes, start + offsets[row], start + offsets[row + 1]));
      default:
        // The classes for dates and the like differ between versions of Hive, so Hive itself makes them of text.
        ObjectInspector wanted = inspector(type);
        ObjectInspectorConverters.Converter converter =
            ObjectInspectorConverters.getConverter(PrimitiveObjectInspectorFactory.writableStringObjectInspector, wanted);
        return row -> ObjectInspectorUtils.copyToStandardObject(converter.convert(texts.get(row)), wanted);
    }
  }
}
