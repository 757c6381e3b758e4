package io.nvlog.bench.peer;

import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Target;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.activemq.artemis.core.io.SequentialFileFactory;
import org.apache.activemq.artemis.core.io.aio.AIOSequentialFileFactory;
import org.apache.activemq.artemis.core.io.nio.NIOSequentialFileFactory;
import org.apache.activemq.artemis.core.journal.EncoderPersister;
import org.apache.activemq.artemis.core.journal.impl.JournalImpl;
import org.apache.activemq.artemis.core.journal.impl.SimpleWaitIOCallback;
import org.apache.activemq.artemis.core.journal.impl.dataformat.ByteArrayEncoding;
import org.apache.activemq.artemis.nativo.jlibaio.LibaioContext;

/**
 * The journal of ActiveMQ Artemis, with synced appends to its pool of prefilled files. The records
 * are events, which it neither indexes nor needs deleted before it reuses a file. Like the broker,
 * it uses libaio if that is installed, and else NIO.
 */
public final class Artemis implements Target {
  static final String PREFIX = "log";
  static final String EXTENSION = "amq";

  private static final int FILES = 8;
  private static final int BUFFER_BYTES = 490 << 10;
  private static final int MAX_AIO = 4096;

  /** How long it gathers a group. Its default is meant for slower disks, and is slower here. */
  private static final int BUFFER_TIMEOUT_NANOS = 20_000;

  private static final byte RECORD_TYPE = 1;
  private static final String NATIVE_LIBRARY = "/lib/linux-x86_64/libartemis-native-64.so";

  private static volatile boolean libaioLoaded;

  private final AtomicLong lastId = new AtomicLong();
  private final JournalImpl journal;

  /** Creates a journal, and fills its files. */
  public Artemis(Config config) throws Exception {
    SequentialFileFactory files = files(Files.createDirectory(config.path()).toFile(), config);
    int fileBytes = Math.toIntExact(config.ringBytes() / FILES);
    journal =
        new JournalImpl(fileBytes, FILES, FILES, 0, 0, files, PREFIX, EXTENSION, files.getMaxIO());
    journal.start();
    journal.loadInternalOnly();
  }

  private static SequentialFileFactory files(File folder, Config config) throws IOException {
    if (loadLibaio(config)) {
      return new AIOSequentialFileFactory(
              folder, BUFFER_BYTES, BUFFER_TIMEOUT_NANOS, MAX_AIO, false)
          .setDatasync(true);
    }
    return new NIOSequentialFileFactory(folder, true, BUFFER_BYTES, BUFFER_TIMEOUT_NANOS, 1, false)
        .setDatasync(true);
  }

  /** Its native library is in its jar, where it does not look. That library needs libaio. */
  private static boolean loadLibaio(Config config) throws IOException {
    Path copy = config.path().resolve("libartemis-native.so");
    try (InputStream library = LibaioContext.class.getResourceAsStream(NATIVE_LIBRARY)) {
      if (!libaioLoaded) {
        Files.copy(Objects.requireNonNull(library, NATIVE_LIBRARY), copy);
        System.load(copy.toAbsolutePath().toString());
        libaioLoaded = true;
      }
      return true;
    } catch (UnsatisfiedLinkError _) {
      return false;
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    var record = new ByteArrayEncoding(payload);
    return () -> {
      long id = lastId.incrementAndGet();
      var synced = new SimpleWaitIOCallback();
      try {
        journal.appendAddEvent(
            id, RECORD_TYPE, EncoderPersister.getInstance(), record, true, synced);
        synced.waitCompletion();
      } catch (Exception e) {
        throw new IOException(e);
      }
      return id;
    };
  }

  @Override
  public void close() {
    journal.stop();
  }
}
