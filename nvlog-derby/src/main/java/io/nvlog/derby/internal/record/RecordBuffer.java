package io.nvlog.derby.internal.record;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectOutput;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.derby.iapi.services.io.FormatIdOutputStream;
import org.apache.derby.iapi.services.io.Formatable;
import org.apache.derby.iapi.services.io.Storable;
import org.apache.derby.iapi.services.io.StoredFormatIds;
import org.jspecify.annotations.Nullable;

/**
 * The array in which a transaction serializes the heads of its records. It gives the bytes that
 * Derby's {@link FormatIdOutputStream} does, without that stream's lock and virtual call for every
 * field.
 */
public final class RecordBuffer extends OutputStream implements ObjectOutput {
  private static final VarHandle SHORT = view(short[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  // Small, since Derby starts a transaction for each page that it allocates.
  private byte[] bytes = new byte[128];
  private int length;

  /** Returns the array itself, which the next write may replace. */
  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  void padToMultipleOf(int blockLength) {
    int offset = claim(Math.floorMod(-length, blockLength));
    Arrays.fill(bytes, offset, length, (byte) 0);
  }

  @Override
  public void writeObject(@Nullable Object object) throws IOException {
    if (object == null) {
      writeShort(StoredFormatIds.NULL_FORMAT_ID);
      return;
    }
    if (object instanceof Formatable formatable && !(object instanceof Storable)) {
      int formatId = formatable.getTypeFormatId();
      if (formatId != StoredFormatIds.SERIALIZABLE_FORMAT_ID) {
        writeShort(formatId);
        formatable.writeExternal(this);
        return;
      }
    }
    new FormatIdOutputStream(this).writeObject(object);
  }

  @Override
  public void write(int value) {
    int offset = claim(1);
    bytes[offset] = (byte) value;
  }

  @Override
  public void write(byte[] source, int sourceOffset, int count) {
    int offset = claim(count);
    System.arraycopy(source, sourceOffset, bytes, offset, count);
  }

  @Override
  public void writeBoolean(boolean value) {
    write(value ? 1 : 0);
  }

  @Override
  public void writeByte(int value) {
    write(value);
  }

  @Override
  public void writeShort(int value) {
    int offset = claim(Short.BYTES);
    SHORT.set(bytes, offset, (short) value);
  }

  @Override
  public void writeChar(int value) {
    writeShort(value);
  }

  @Override
  public void writeInt(int value) {
    int offset = claim(Integer.BYTES);
    INT.set(bytes, offset, value);
  }

  @Override
  public void writeLong(long value) {
    int offset = claim(Long.BYTES);
    LONG.set(bytes, offset, value);
  }

  @Override
  public void writeFloat(float value) {
    writeInt(Float.floatToIntBits(value));
  }

  @Override
  public void writeDouble(double value) {
    writeLong(Double.doubleToLongBits(value));
  }

  @Override
  public void writeBytes(String text) throws IOException {
    new DataOutputStream(this).writeBytes(text);
  }

  @Override
  public void writeChars(String text) throws IOException {
    new DataOutputStream(this).writeChars(text);
  }

  @Override
  public void writeUTF(String text) throws IOException {
    new DataOutputStream(this).writeUTF(text);
  }

  /** Makes room and returns its offset. Read {@code bytes} only afterwards. */
  private int claim(int count) {
    int offset = length;
    if (count > bytes.length - offset) {
      bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, offset + count));
    }
    length = offset + count;
    return offset;
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }
}
