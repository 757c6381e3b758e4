package io.nvlog.internal.log;

import io.nvlog.LogInfo;
import io.nvlog.SubscriptionInfo;
import io.nvlog.internal.format.Superblock;
import io.nvlog.internal.format.TimeMarks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** See {@link LogInfo}. */
public final class InfoImpl implements LogInfo {
  private final Superblock block;
  private final TimeMarks marks;
  private final Optional<Path> archive;

  InfoImpl(Path file, Superblock block) throws IOException {
    this.block = block;
    this.marks = block.marks();
    this.archive =
        block.archive().exists() ? Optional.of(block.archive().path(file)) : Optional.empty();
  }

  @Override
  public UUID id() {
    return block.identity().id();
  }

  @Override
  public int formatVersion() {
    return block.extensions().version();
  }

  @Override
  public long capacity() {
    return block.capacity();
  }

  @Override
  public boolean closedCleanly() {
    return block.closedCleanly();
  }

  @Override
  public long checkpointLsn() {
    return block.checkpoint().lsn();
  }

  @Override
  public byte[] checkpointState() {
    return block.checkpoint().state().clone();
  }

  @Override
  public long ringStartLsn() {
    return block.headLsn();
  }

  @Override
  public long stableLsn() {
    return block.stableLsn();
  }

  @Override
  public Optional<Path> archive() {
    return archive;
  }

  @Override
  public boolean keepsArchive() {
    return block.archive().keep();
  }

  @Override
  public List<SubscriptionInfo> subscriptions() {
    return SubscriptionInfoImpl.listOf(block, block.stableLsn());
  }

  @Override
  public Instant commitTime(long commitLsn) {
    return marks.timeOf(commitLsn, System.currentTimeMillis());
  }

  @Override
  public long positionAt(Instant time) {
    return Math.max(marks.positionAt(time), block.start().position());
  }

  @Override
  public String toString() {
    return "LogInfo[id=%s, capacity=%d, closedCleanly=%b, checkpointLsn=%d, stableLsn=%d, archive=%s]"
        .formatted(id(), capacity(), closedCleanly(), checkpointLsn(), stableLsn(), archive());
  }
}
