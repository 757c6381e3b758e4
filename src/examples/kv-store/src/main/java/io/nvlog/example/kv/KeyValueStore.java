package io.nvlog.example.kv;

import io.nvlog.NvLog;
import io.nvlog.OpenMode;
import io.nvlog.error.LogFullException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/**
 * A map in memory whose every change is durable on return. It is a snapshot file, and a log of the
 * changes since. Any number of threads may share it, and they wait for a snapshot only while the
 * map is copied.
 */
public final class KeyValueStore implements Closeable {
  private final Map<String, String> map = new ConcurrentHashMap<>();

  /** Writers share it from commit to apply, so that a snapshot never falls between the two. */
  private final ReadWriteLock gate = new ReentrantReadWriteLock();

  /** Changes to one key must reach the map in the order in which they reached the log. */
  private final Object[] keyLocks = Stream.generate(Object::new).limit(256).toArray();

  private final Object snapshotLock = new Object();
  private final Path snapshotFile;
  private final NvLog log;

  /**
   * Opens the store in a folder that exists, and recovers what it held.
   *
   * @param logCapacity the bytes of a new log; a snapshot is due whenever half of them are written
   */
  public KeyValueStore(Path folder, long logCapacity) throws IOException {
    snapshotFile = folder.resolve("snapshot");
    boolean hasSnapshot = Files.exists(snapshotFile);
    log =
        NvLog.builder(folder.resolve("changes.nvlog"))
            .openMode(hasSnapshot ? OpenMode.OPEN_ONLY : OpenMode.CREATE_OR_OPEN)
            .capacity(logCapacity)
            .onCheckpointNeeded(0.5, _ -> snapshot())
            .fullTimeout(Duration.ZERO) // a writer must not wait for room while it holds the gate
            .open();
    try {
      Snapshot snapshot =
          hasSnapshot ? Snapshot.load(snapshotFile) : new Snapshot(NvLog.NO_LSN, Map.of());
      map.putAll(snapshot.entries());
      log.replay(snapshot.lsn(), record -> Change.parse(record.asByteBuffer()).applyTo(map));
    } catch (IOException | RuntimeException e) {
      log.close();
      throw e;
    }
  }

  /** Returns the value of a key. */
  public Optional<String> get(String key) {
    return Optional.ofNullable(map.get(key));
  }

  /** Returns how many keys there are. */
  public int size() {
    return map.size();
  }

  /** Sets the value of a key. */
  public void put(String key, String value) throws IOException {
    commit(new Change(key, Optional.of(value)));
  }

  /** Removes a key. */
  public void remove(String key) throws IOException {
    commit(new Change(key, Optional.empty()));
  }

  private void commit(Change change) throws IOException {
    byte[] payload = change.toByteArray();
    while (true) {
      long checkpointLsn = log.checkpointLsn();
      gate.readLock().lock();
      try {
        synchronized (keyLocks[Math.floorMod(change.key().hashCode(), keyLocks.length)]) {
          log.append(payload);
          change.applyTo(map);
          return;
        }
      } catch (LogFullException e) {
        // Nothing was written. The writers have outrun the snapshots, so make room and try again.
      } finally {
        gate.readLock().unlock();
      }
      synchronized (snapshotLock) {
        if (log.checkpointLsn() == checkpointLsn) {
          snapshot();
        }
      }
    }
  }

  /** Saves the map, and frees the log. The store also does this by itself. */
  public void snapshot() throws IOException {
    synchronized (snapshotLock) {
      Snapshot snapshot;
      gate.writeLock().lock();
      try {
        snapshot = new Snapshot(log.endLsn(), Map.copyOf(map));
      } finally {
        gate.writeLock().unlock();
      }
      log.flush(snapshot.lsn()); // the snapshot must never be ahead of the log
      snapshot.save(snapshotFile);
      log.checkpoint(snapshot.lsn());
    }
  }

  @Override
  public void close() throws IOException {
    log.close();
  }
}
