package io.nvlog;

import io.nvlog.internal.log.InfoImpl;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What a log's header says. Immutable. */
public sealed interface LogInfo permits InfoImpl {
  /** Returns the identity that the log got when it was created. */
  UUID id();

  /** Returns the version of the byte format. */
  int formatVersion();

  /** Returns the size of the ring in bytes. */
  long capacity();

  /** Tells whether the last writer closed the log. False while it is open. */
  boolean closedCleanly();

  /** Returns the LSN of the newest checkpoint, or where the log began if there is none. */
  long checkpointLsn();

  /** Returns the bytes that the newest checkpoint carried, which may be none. */
  byte[] checkpointState();

  /** Returns the LSN at which the ring starts. What is older is in the archive, or gone. */
  long ringStartLsn();

  /**
   * Returns the LSN below which all is known to be on stable storage: the end, if closed cleanly.
   */
  long stableLsn();

  /** Returns where the archive was when the log was last opened for writing. */
  Optional<Path> archive();

  /** Tells whether archive segments below the checkpoint are kept. */
  boolean keepsArchive();

  /** Returns the subscriptions, sorted by name, with their lag behind {@link #stableLsn()}. */
  List<SubscriptionInfo> subscriptions();

  /** As {@link NvLog#commitTime}. A commit beyond {@link #stableLsn()} gets the present time. */
  Instant commitTime(long commitLsn);

  /** As {@link NvLog#positionAt}, and at most {@link #stableLsn()}. */
  long positionAt(Instant time);
}
