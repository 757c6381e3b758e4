package io.nvlog.derby;

import static java.util.Objects.requireNonNull;

import java.util.Properties;
import org.apache.derby.iapi.services.monitor.Monitor;
import org.apache.derby.iapi.store.raw.data.DataFactory;
import org.apache.derby.iapi.store.raw.log.LogFactory;
import org.apache.derby.iapi.store.raw.log.LogInstant;
import org.apache.derby.impl.store.raw.log.LogToFile;
import org.apache.derby.io.StorageFile;
import org.apache.derby.shared.common.error.StandardException;
import org.jspecify.annotations.Nullable;

/**
 * The part of a log factory that stays with the stock log: questions about the folder and the
 * version, and the steps of recovery and encryption, which come before the handover.
 */
abstract class StockLogFactory implements LogFactory {
  private @Nullable LogToFile stock;

  /** Boots the stock log as a module of its own, which Derby stops after this one. */
  final void bootStock(boolean create, Properties properties) throws StandardException {
    stock =
        (LogToFile)
            Monitor.bootServiceModule(
                create, this, LogToFile.class.getName(), "nvlog.stock", properties);
  }

  final LogToFile stock() {
    return requireNonNull(stock, "the log has not been booted");
  }

  @Override
  public final void createDataWarningFile() throws StandardException {
    stock().createDataWarningFile();
  }

  @Override
  public final StorageFile getLogDirectory() throws StandardException {
    return stock().getLogDirectory();
  }

  @Override
  public final @Nullable String getCanonicalLogPath() {
    return stock().getCanonicalLogPath();
  }

  @Override
  public final boolean checkVersion(int major, int minor, @Nullable String feature)
      throws StandardException {
    return stock().checkVersion(major, minor, feature);
  }

  @Override
  public final boolean logArchived() {
    return stock().logArchived();
  }

  @Override
  public final void enableLogArchiveMode() throws StandardException {
    stock().enableLogArchiveMode();
  }

  @Override
  public final void disableLogArchiveMode() throws StandardException {
    stock().disableLogArchiveMode();
  }

  @Override
  public final boolean inRFR() {
    return stock().inRFR();
  }

  /**
   * Derby also calls this for the checkpoint that ends a recovery, before it has flushed that one's
   * record. A crash in between would leave a control file that points past the end of the log.
   */
  @Override
  public final void checkpointInRFR(LogInstant instant, long redo, long undo, DataFactory data)
      throws StandardException {
    stock().flush(instant);
    stock().checkpointInRFR(instant, redo, undo, data);
  }

  @Override
  public final boolean isCheckpointInLastLogFile() throws StandardException {
    return stock().isCheckpointInLastLogFile();
  }

  @Override
  public final void deleteLogFileAfterCheckpointLogFile() throws StandardException {
    stock().deleteLogFileAfterCheckpointLogFile();
  }
}
