package io.nvlog.bench.support;

import io.nvlog.Durability;
import io.nvlog.Medium;
import io.nvlog.NvLog;
import io.nvlog.error.MediumUnavailableException;
import java.io.IOException;
import java.nio.file.Path;

/** What nvlog itself says about a medium in a folder. */
public record MediumFacts(Medium medium, Durability durability, boolean usesLibpmem) {
  /**
   * Opens a small log there, asks it, and deletes it.
   *
   * @throws MediumUnavailableException if the medium cannot work there
   */
  public static MediumFacts probe(Path folder, Medium medium) throws IOException {
    try (var scratch = Scratch.in(folder, 2 << 20);
        NvLog log =
            NvLog.builder(scratch.path().resolve("probe.nvlog"))
                .capacity(1 << 20)
                .medium(medium)
                .open()) {
      return new MediumFacts(log.medium(), log.durability(), log.usesLibpmem());
    }
  }
}
