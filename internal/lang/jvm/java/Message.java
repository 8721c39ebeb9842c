package minihive;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Little-endian bytes that are being either read or written. */
final class Message {
  private ByteBuffer buffer;
  private int position;

  Message() {
    this(new byte[256]);
  }

  Message(byte[] bytes) {
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Everything, to be read at the places that skip returns. */
  ByteBuffer bytes() {
    return buffer;
  }

  int length() {
    return position;
  }

  /** Passes over some bytes, and returns where they start. */
  int skip(int length) {
    position += length;
    return position - length;
  }

  int readInt() {
    return buffer.getInt(skip(Integer.BYTES));
  }

  String readText() {
    int length = readInt();
    return new String(buffer.array(), skip(length), length, StandardCharsets.UTF_8);
  }

  private int extend(int length) {
    int needed = Math.addExact(position, length);
    if (needed > buffer.capacity()) {
      buffer = ByteBuffer.wrap(Arrays.copyOf(buffer.array(), Math.max(needed, 2 * position))).order(ByteOrder.LITTLE_ENDIAN);
    }
    return skip(length);
  }

  void writeBoolean(boolean value) {
    int at = extend(1);
    buffer.put(at, (byte) (value ? 1 : 0));
  }

  Message writeInt(int value) {
    int at = extend(Integer.BYTES);
    buffer.putInt(at, value);
    return this;
  }

  void writeLong(long value) {
    int at = extend(Long.BYTES);
    buffer.putLong(at, value);
  }

  Message writeBytes(byte[] bytes, int length) {
    int at = extend(length);
    System.arraycopy(bytes, 0, buffer.array(), at, length);
    return this;
  }

  Message writeText(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return writeInt(bytes.length).writeBytes(bytes, bytes.length);
  }

  void write(Message other) {
    writeBytes(other.buffer.array(), other.position);
  }

  void sendTo(OutputStream out) throws IOException {
    out.write(new Message().writeInt(position).buffer.array(), 0, Integer.BYTES);
    out.write(buffer.array(), 0, position);
  }
}
