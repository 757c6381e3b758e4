package io.nvlog.bench.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import com.sleepycat.je.DatabaseConfig;
import com.sleepycat.je.DatabaseEntry;
import com.sleepycat.je.Environment;
import com.sleepycat.je.EnvironmentConfig;
import com.sleepycat.je.Get;
import io.mashona.logwriting.AppendOnlyLogImpl;
import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Crowd;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.contender.Target;
import io.nvlog.bench.contender.UnavailableException;
import io.nvlog.bench.support.Payloads;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.queue.ChronicleQueue;
import org.apache.activemq.artemis.core.io.nio.NIOSequentialFileFactory;
import org.apache.activemq.artemis.core.journal.RecordInfo;
import org.apache.activemq.artemis.core.journal.impl.JournalFile;
import org.apache.activemq.artemis.core.journal.impl.JournalImpl;
import org.apache.activemq.artemis.core.journal.impl.JournalReaderCallback;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.rocksdb.RocksDB;

/** Each peer is reopened with its own reader, and must have all that it was given. */
@Tag("needs-c2")
final class PeersTest {
  @TempDir Path folder;

  private final List<byte[]> stored = new ArrayList<>();

  @Test
  void libpmemlogStoresEveryRecord() throws Exception {
    write(Contender.LIBPMEMLOG);
    Crowd.assertAllStored(Crowd.searchFile(log()), 1);
  }

  @Test
  void mashonaStoresEveryRecord() throws Exception {
    write(Contender.MASHONA);
    var copy = ByteBuffer.allocateDirect(Crowd.RING_BYTES).put(Files.readAllBytes(log())).flip();
    var reopened =
        new AppendOnlyLogImpl((MappedByteBuffer) copy, 0, Crowd.RING_BYTES, Mashona.OPTIONS);
    reopened.copyingIterator().forEachRemaining(record -> stored.add(record.array()));
    Crowd.assertAllStored(stored, 1);
  }

  @Test
  void chronicleStoresEveryRecord() throws Exception {
    write(Contender.CHRONICLE);
    try (var queue = ChronicleQueue.singleBuilder(log()).build();
        var tailer = queue.createTailer()) {
      while (tailer.readBytes(bytes -> stored.add(bytes.bytesForRead().toByteArray()))) {
        // until the end of the queue
      }
    }
    Crowd.assertAllStored(stored, 1);
  }

  @Test
  void chroniclesUsageReporterIsNotOnTheClassPath() {
    assertThatThrownBy(() -> Class.forName("net.openhft.chronicle.analytics.Analytics"))
        .isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void rocksDbStoresEveryRecord() throws Exception {
    write(Contender.ROCKSDB);
    try (var db = RocksDB.openReadOnly(log().toString());
        var rows = db.newIterator()) {
      for (rows.seek(ByteBuffer.allocate(8).putLong(1).array()); rows.isValid(); rows.next()) {
        stored.add(rows.value());
      }
    }
    Crowd.assertAllStored(stored, 1);
  }

  @Test
  void berkeleyDbStoresEveryRecord() throws Exception {
    write(Contender.BERKELEY_DB);
    var readOnly = new EnvironmentConfig().setReadOnly(true);
    try (var environment = new Environment(log().toFile(), readOnly);
        var database =
            environment.openDatabase(
                null, BerkeleyDb.DATABASE, new DatabaseConfig().setReadOnly(true));
        var rows = database.openCursor(null, null)) {
      var value = new DatabaseEntry();
      while (rows.get(new DatabaseEntry(), value, Get.NEXT, null) != null) {
        stored.add(value.getData());
      }
    }
    Crowd.assertAllStored(stored, 1);
  }

  @Test
  void artemisStoresEveryRecord() throws Exception {
    write(Contender.ARTEMIS);
    var files = new NIOSequentialFileFactory(log().toFile(), 1);
    var journal =
        new JournalImpl(Crowd.RING_BYTES, 2, 2, 0, 0, files, Artemis.PREFIX, Artemis.EXTENSION, 1);
    for (JournalFile file : journal.orderFiles()) {
      JournalImpl.readJournalFile(
          files,
          file,
          new JournalReaderCallback() {
            @Override
            public void onReadEventRecord(RecordInfo record) {
              stored.add(record.data);
            }
          });
    }
    Crowd.assertAllStored(stored, 1);
  }

  @ParameterizedTest
  @EnumSource(names = {"LIBPMEMLOG", "MASHONA", "CHRONICLE", "ARTEMIS"})
  void aPeerGoesOnPastTheEndOfItsSpace(Contender contender) throws Exception {
    byte[] payload = Payloads.of(100_000);
    byte[] last = Payloads.of(Crowd.PAYLOAD_BYTES);
    try (Target target = contender.create(config(contender))) {
      Crowd.append(target.writer(0, 1, payload), 3 * Crowd.RING_BYTES / payload.length);
      target.writer(0, 1, last).append();
    } catch (UnavailableException e) {
      abort(contender.label() + ": " + e.getMessage());
    }
    try (var tree = Files.walk(log())) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        stored.addAll(Crowd.searchFile(file));
      }
    }
    assertThat(stored).containsExactly(last);
  }

  private void write(Contender contender) throws Exception {
    try {
      Crowd.write(contender, config(contender));
    } catch (UnavailableException e) {
      abort(contender.label() + ": " + e.getMessage());
    }
  }

  /**
   * Off DAX, libpmemlog sets a variable that would make every file of this JVM claim to be PMEM.
   */
  private Config config(Contender contender) {
    boolean dax = contender == Contender.LIBPMEMLOG;
    return new Config(log(), Crowd.RING_BYTES, dax, 4, 1, Style.ON_COMMIT, 0);
  }

  private Path log() {
    return folder.resolve("log");
  }
}
