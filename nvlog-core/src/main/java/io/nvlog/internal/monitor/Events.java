package io.nvlog.internal.monitor;

import java.nio.file.Path;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Begins events, or returns null until Flight Recorder is in use: the first use of any event class
 * would otherwise add its start-up to every open.
 */
public final class Events {
  private Events() {}

  /** Begins an open. */
  public static @Nullable RecoveryEvent recovery(Path file) {
    return FlightRecorder.isInitialized() ? new RecoveryEvent(file) : null;
  }

  /** Begins a wait for space. */
  public static @Nullable StallEvent stall(Path file, int wantedBytes) {
    return FlightRecorder.isInitialized() ? new StallEvent(file, wantedBytes) : null;
  }

  /** Begins a checkpoint. */
  public static @Nullable CheckpointEvent checkpoint(Path file) {
    return FlightRecorder.isInitialized() ? new CheckpointEvent(file) : null;
  }

  /** Begins a segment. */
  public static @Nullable ArchiveEvent archive(Path file) {
    return FlightRecorder.isInitialized() ? new ArchiveEvent(file) : null;
  }
}
