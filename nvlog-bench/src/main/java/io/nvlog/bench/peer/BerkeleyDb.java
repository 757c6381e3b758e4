package io.nvlog.bench.peer;

import com.sleepycat.je.CacheMode;
import com.sleepycat.je.Database;
import com.sleepycat.je.DatabaseConfig;
import com.sleepycat.je.DatabaseEntry;
import com.sleepycat.je.Durability;
import com.sleepycat.je.Environment;
import com.sleepycat.je.EnvironmentConfig;
import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Berkeley DB Java Edition as a log: a {@code put} under a rising key, which commits with {@code
 * COMMIT_SYNC} and shares its sync with its group. Keys come round again after a ring's worth, so
 * that the cleaner can free space. It only ever extends its files, so each sync writes metadata.
 */
public final class BerkeleyDb implements Target {
  static final String DATABASE = "log";

  private final AtomicLong lastKey = new AtomicLong();
  private final Environment environment;
  private final Database database;
  private final long ringBytes;

  /** Creates an environment with one database. */
  public BerkeleyDb(Config config) throws IOException {
    var options = new EnvironmentConfig().setAllowCreate(true).setTransactional(true);
    options.setDurability(Durability.COMMIT_SYNC);
    options.setCacheMode(CacheMode.EVICT_LN); // a log's records are not read again
    options.setConfigParam(EnvironmentConfig.LOG_FILE_MAX, Long.toString(config.ringBytes()));
    options.setConfigParam(EnvironmentConfig.STATS_COLLECT, "false");
    options.setConfigParam(EnvironmentConfig.ENV_RUN_VERIFIER, "false");
    options.setConfigParam(EnvironmentConfig.FREE_DISK, "0");
    environment = new Environment(Files.createDirectory(config.path()).toFile(), options);
    database =
        environment.openDatabase(
            null, DATABASE, new DatabaseConfig().setAllowCreate(true).setTransactional(true));
    ringBytes = config.ringBytes();
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    long keys = Math.max(1, ringBytes / payload.length);
    ByteBuffer keyBytes = ByteBuffer.allocate(Long.BYTES);
    var value = new DatabaseEntry(payload);
    return () -> {
      long id = lastKey.incrementAndGet();
      database.put(null, new DatabaseEntry(keyBytes.putLong(0, id % keys).array()), value);
      return id;
    };
  }

  @Override
  public void close() {
    database.close();
    environment.close();
  }
}
