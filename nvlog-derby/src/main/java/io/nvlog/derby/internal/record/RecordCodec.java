package io.nvlog.derby.internal.record;

import io.nvlog.derby.internal.database.Refusals;
import io.nvlog.derby.internal.database.RingSettings;
import java.io.IOException;
import java.util.Arrays;
import org.apache.derby.iapi.util.ByteArray;
import org.apache.derby.impl.store.raw.log.ChecksumOperation;
import org.apache.derby.impl.store.raw.log.LogRecord;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * Turns serialized records into what is stored, which in an encrypted database is ciphertext.
 *
 * <p>Derby decrypts a record together with the zeros that pad it in a file. They come out as noise,
 * after the last byte that anything reads.
 */
public final class RecordCodec {
  /** Enough for what {@link RecordHead} reads, and a whole number of any cipher's blocks. */
  public static final int HEAD_LENGTH = 16;

  /** For a record that is all in its buffer. */
  public static final ByteArray NO_BODY = new ByteArray(new byte[0]);

  private final @Nullable LogToFile cipher;

  private RecordCodec(@Nullable LogToFile cipher) {
    this.cipher = cipher;
  }

  static RecordCodec plain() {
    return new RecordCodec(null);
  }

  /** Valid until the database is encrypted or decrypted, which happens only while it boots. */
  public static RecordCodec of(LogToFile stock) throws StandardException {
    if (!stock.databaseEncrypted()) {
      return plain();
    }
    int blockLength = stock.getEncryptionBlockSize();
    if (HEAD_LENGTH % blockLength != 0) {
      throw Refusals.refused(
          "The database's cipher has blocks of %d bytes, and nvlog needs 8 or 16. Add %s=true."
              .formatted(blockLength, RingSettings.DETACH));
    }
    return new RecordCodec(stock);
  }

  /**
   * Returns what to store after {@code head}. In an encrypted database that is nothing, since the
   * body is added to the head, and the whole is encrypted there.
   */
  public ByteArray encode(RecordBuffer head, ByteArray body) throws StandardException {
    if (cipher == null) {
      return body;
    }
    head.write(body.getArray(), body.getOffset(), body.getLength());
    head.padToMultipleOf(cipher.getEncryptionBlockSize());
    cipher.encrypt(head.bytes(), 0, head.length(), head.bytes(), 0);
    return NO_BODY;
  }

  /** Puts the plaintext of a stored record's first {@link #HEAD_LENGTH} bytes into {@code head}. */
  public void decodeHead(byte[] stored, int offset, int length, byte[] head) throws IOException {
    System.arraycopy(stored, offset, head, 0, Math.min(length, HEAD_LENGTH));
    if (cipher != null) {
      try {
        cipher.decrypt(head, 0, HEAD_LENGTH, head, 0);
      } catch (StandardException e) {
        throw new IOException("cannot decrypt a log record", e);
      }
    }
  }

  /** Returns a stored record that Derby's scans check and skip: the checksum of no bytes. */
  public byte[] filler() throws IOException, StandardException {
    var checksum = new ChecksumOperation();
    checksum.init();
    var record = new LogRecord();
    record.setValue(null, checksum);
    var buffer = new RecordBuffer();
    buffer.writeObject(record);
    encode(buffer, NO_BODY);
    return Arrays.copyOf(buffer.bytes(), buffer.length());
  }
}
