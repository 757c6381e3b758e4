package io.nvlog.bench.peer;

import io.nvlog.bench.contender.Config;
import io.nvlog.bench.contender.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.rocksdb.CompactionOptionsFIFO;
import org.rocksdb.CompactionStyle;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

/**
 * RocksDB as a log: a synced {@code put} under a rising key, with FIFO compaction and no
 * compression. Its write-ahead files are recycled, so that a sync has no metadata to write.
 */
public final class RocksDb implements Target {
  private static final int MEMTABLES_IN_A_RING = 8;
  private static final int RECYCLED_FILES = 2;

  static {
    RocksDB.loadLibrary();
  }

  private final AtomicLong lastKey = new AtomicLong();
  private final CompactionOptionsFIFO fifo = new CompactionOptionsFIFO();
  private final Options options = new Options();
  private final WriteOptions synced = new WriteOptions().setSync(true);
  private final RocksDB db;

  /** Creates a database, and brings it to its steady state. */
  public RocksDb(Config config) throws IOException {
    int memtableBytes = Math.toIntExact(config.ringBytes() / MEMTABLES_IN_A_RING);
    // Its defaults have waiting writers spin, which hurts when they outnumber the cores.
    boolean coresToSpare = config.threads() < Runtime.getRuntime().availableProcessors();
    options
        .setCreateIfMissing(true)
        .setCompressionType(CompressionType.NO_COMPRESSION)
        .setCompactionStyle(CompactionStyle.FIFO)
        .setCompactionOptionsFIFO(fifo.setMaxTableFilesSize(config.ringBytes()))
        .setWriteBufferSize(memtableBytes)
        .setRecycleLogFileNum(RECYCLED_FILES)
        .setEnableWriteThreadAdaptiveYield(coresToSpare)
        .setAllowConcurrentMemtableWrite(coresToSpare);
    try {
      db = RocksDB.open(options, config.path().toString());
      fillFilesToRecycle(memtableBytes);
    } catch (RocksDBException e) {
      throw new IOException(e);
    }
  }

  /** A short run would otherwise end before the first file came round again. */
  private void fillFilesToRecycle(int memtableBytes) throws RocksDBException {
    var filler = new byte[2048];
    var key = new byte[Long.BYTES];
    try (var flush = new FlushOptions().setWaitForFlush(true)) {
      for (int file = 0; file < RECYCLED_FILES; file++) {
        for (int bytes = 0; bytes < memtableBytes * 0.85; bytes += filler.length) {
          db.put(key, filler);
        }
        db.put(synced, key, filler);
        db.flush(flush);
      }
    }
  }

  @Override
  public Writer writer(int thread, int threads, byte[] payload) {
    ByteBuffer key = ByteBuffer.allocateDirect(Long.BYTES);
    ByteBuffer value = ByteBuffer.allocateDirect(payload.length).put(payload);
    return () -> {
      long id = lastKey.incrementAndGet();
      try {
        db.put(synced, key.clear().putLong(0, id), value.clear());
      } catch (RocksDBException e) {
        throw new IOException(e);
      }
      return id;
    };
  }

  @Override
  public void close() {
    db.close();
    synced.close();
    options.close();
    fifo.close();
  }
}
