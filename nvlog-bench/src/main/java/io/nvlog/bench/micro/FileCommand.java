package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import java.util.List;
import picocli.CommandLine.Command;

/** Races single appends on a disk. */
@Command(
    name = "file",
    description = "The FILE medium, beside RocksDB, Berkeley DB, Artemis and a bare fdatasync.")
public final class FileCommand extends RaceCommand {

  FileCommand() {
    super(List.of(1, 8, 32), 256);
  }

  @Override
  public List<Heat> heats() {
    return heats(
        true,
        1,
        List.of(0),
        Contender.NVLOG_FILE,
        Contender.BARE_FILE,
        Contender.ROCKSDB,
        Contender.BERKELEY_DB,
        Contender.ARTEMIS);
  }
}
