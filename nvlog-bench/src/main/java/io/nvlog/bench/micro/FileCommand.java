package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.support.DiskOption;
import io.nvlog.bench.support.MemoryOptions;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Races single appends on a disk. */
@Command(
    name = "file",
    description = "The FILE medium, beside RocksDB, Berkeley DB, Artemis and a bare fdatasync.")
public final class FileCommand extends RaceCommand {
  @Mixin private final DiskOption disk = new DiskOption();

  FileCommand() {
    super(List.of(1, 8, 32), 256);
  }

  @Override
  public Integer call() throws IOException {
    List<Heat> heats =
        heats(
            true,
            1,
            List.of(0),
            Contender.NVLOG_FILE,
            Contender.BARE_FILE,
            Contender.ROCKSDB,
            Contender.BERKELEY_DB,
            Contender.ARTEMIS);
    return race(heats, new MemoryOptions(), disk);
  }
}
