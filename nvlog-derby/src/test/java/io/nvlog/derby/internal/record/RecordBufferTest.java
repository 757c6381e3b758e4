package io.nvlog.derby.internal.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutput;
import java.util.Arrays;
import java.util.Random;
import org.apache.derby.iapi.services.io.FormatIdOutputStream;
import org.apache.derby.iapi.types.SQLInteger;
import org.apache.derby.impl.store.raw.xact.XactId;
import org.junit.jupiter.api.Test;

class RecordBufferTest {
  @Test
  void writesTheBytesThatDerbysStreamDoes() throws IOException {
    for (int seed = 0; seed < 50; seed++) {
      var expected = new ByteArrayOutputStream();
      var actual = new RecordBuffer();

      writeAtRandom(new FormatIdOutputStream(expected), new Random(seed));
      writeAtRandom(actual, new Random(seed));

      assertThat(Arrays.copyOf(actual.bytes(), actual.length())).isEqualTo(expected.toByteArray());
    }
  }

  private static void writeAtRandom(ObjectOutput out, Random random) throws IOException {
    for (int i = 0; i < 300; i++) {
      int number = random.nextInt();
      String text = "é\0€" + number;
      switch (random.nextInt(17)) {
        case 0 -> out.write(number);
        case 1 -> out.write(text.repeat(99).getBytes(), 3, random.nextInt(400));
        case 2 -> out.writeBoolean(number > 0);
        case 3 -> out.writeByte(number);
        case 4 -> out.writeShort(number);
        case 5 -> out.writeChar(number);
        case 6 -> out.writeInt(number);
        case 7 -> out.writeLong(random.nextLong());
        case 8 -> out.writeFloat(random.nextFloat());
        case 9 -> out.writeDouble(random.nextDouble());
        case 10 -> out.writeBytes(text);
        case 11 -> out.writeChars(text);
        case 12 -> out.writeUTF(text);
        case 13 -> out.writeObject(null);
        case 14 -> out.writeObject(new XactId(Math.abs((long) number)));
        case 15 -> out.writeObject(new SQLInteger(number));
        default -> out.writeObject(number > 0 ? text : Integer.valueOf(number));
      }
    }
  }
}
