package io.nvlog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nvlog.Subscription;
import io.nvlog.error.LogLockedException;
import io.nvlog.error.LogTruncatedException;
import io.nvlog.error.SubscriptionInvalidatedException;
import io.nvlog.error.TooLargeException;
import io.nvlog.internal.format.LogStart;
import io.nvlog.internal.format.SubscriptionTable;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.ring.Superblocks;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;

/** Creates, moves and drops the subscriptions in a running log's superblock. Thread-safe. */
final class Subscriptions {
  /** What a new subscription leaves of the superblock's fields, for the time marks and more. */
  private static final int RESERVED_ROOM = 512;

  private final RunningLog log;
  private final Superblocks superblocks;

  /** The names that have a reader, or are being dropped. */
  private final Set<String> taken = ConcurrentHashMap.newKeySet();

  /** The positions whose readers wait for them to be stored. */
  private final Map<String, Long> unstored = new ConcurrentHashMap<>();

  private final Lock storeLock;

  Subscriptions(RunningLog log) {
    this.storeLock = log.host.scheduler().newLock();
    this.log = log;
    this.superblocks = log.opened.superblocks();
  }

  Subscription open(String name) throws IOException {
    return Resources.gather(
        resources -> {
          take(name);
          resources.add(() -> release(name));
          if (!superblocks.current().subscriptions().containsKey(name)) {
            log.truncation.whileStill(() -> create(name));
          }
          long position = Objects.requireNonNull(superblocks.current().subscriptions().get(name));
          checkValid(name, position);
          try {
            var tail = new TailImpl(log, log.reader.commitsFrom(position));
            return new SubscriptionImpl(this, name, position, tail);
          } catch (LogTruncatedException e) {
            checkValid(name, position);
            throw e;
          }
        });
  }

  private void create(String name) throws IOException {
    Superblock block = superblocks.current();
    long position = block.checkpoint().lsn();
    if (block.subscriptions().size() >= SubscriptionTable.MAX_COUNT
        || SuperblockLayout.spareRoom(moved(block, name, position)) < RESERVED_ROOM) {
      throw new TooLargeException(
          log.status.file(),
          "the log has %d subscriptions, and no room for another; drop one"
              .formatted(block.subscriptions().size()));
    }
    superblocks.update(old -> moved(old, name, position));
  }

  private static Superblock moved(Superblock block, String name, long position) {
    SortedMap<String, Long> positions = block.subscriptions();
    positions.put(name, position);
    return block.withSubscriptions(positions);
  }

  void acknowledge(String name, long position) throws IOException {
    // Or a power cut could take commits below the position, and give their place to others.
    log.persistence.awaitStable(position);
    unstored.put(name, position);
    storeLock.lock();
    try {
      if (unstored.containsKey(name)) {
        storeAcknowledgements();
      }
    } finally {
      unstored.remove(name);
      storeLock.unlock();
    }
    log.retention.reconsider();
  }

  /** One change of the superblock serves every reader that waits. */
  private void storeAcknowledgements() throws IOException {
    Map<String, Long> group = new HashMap<>(unstored);
    log.changeHeader(
        block -> {
          SortedMap<String, Long> positions = block.subscriptions();
          positions.putAll(group);
          return block.withSubscriptions(positions).withStable(Collections.max(group.values()));
        });
    unstored.keySet().removeAll(group.keySet());
  }

  boolean drop(String name) throws IOException {
    take(name);
    try {
      if (!superblocks.current().subscriptions().containsKey(name)) {
        return false;
      }
      log.changeHeader(block -> without(block, name));
      log.truncation.moveStart();
      return true;
    } finally {
      release(name);
    }
  }

  private static Superblock without(Superblock block, String name) {
    SortedMap<String, Long> positions = block.subscriptions();
    positions.remove(name);
    return block.withSubscriptions(positions);
  }

  /** Throws if the log has stopped, or has let go of what follows an acknowledged position. */
  void checkValid(String name, long position) throws IOException {
    log.status.checkRunning();
    LogStart start = superblocks.current().start();
    if (position < start.position()) {
      throw new SubscriptionInvalidatedException(
          log.status.file(), name, position, start.firstLsn());
    }
  }

  private void take(String name) throws IOException {
    checkName(name);
    log.writer.checkWritable();
    if (!taken.add(name)) {
      throw new LogLockedException(
          log.status.file(), "the subscription \"" + name + "\" has a reader; close that first");
    }
  }

  void release(String name) {
    taken.remove(name);
  }

  private static void checkName(String name) {
    int length = name.getBytes(UTF_8).length;
    if (length > SubscriptionTable.MAX_NAME_LENGTH) {
      throw new IllegalArgumentException(
          "a subscription's name can have %d bytes in UTF-8, and this one has %d"
              .formatted(SubscriptionTable.MAX_NAME_LENGTH, length));
    }
    if (name.isBlank()) {
      throw new IllegalArgumentException("a subscription's name must not be blank");
    }
    if (name.chars().anyMatch(Character::isISOControl) || !UTF_8.newEncoder().canEncode(name)) {
      throw new IllegalArgumentException(
          "a subscription's name must be text, with no control characters");
    }
  }
}
