package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import java.util.List;

/**
 * Jobs that take turns with each other, so that their rates can be compared.
 *
 * @param onDisk whether the logs are on the disk, and not in memory
 */
public record Heat(boolean onDisk, List<Job> jobs) {
  /** Names the load of its first job, and the place. */
  public String name() {
    return jobs.getFirst().load().describe() + (onDisk ? ", on the disk" : ", in memory");
  }

  /**
   * Returns how many times the usual length its turns have. A turn must span many syncs, and many
   * time slices of each thread. A log that writes back in the background catches up between its
   * turns, so its turn must be long beside the time that it takes to fill its ring.
   */
  int stretch() {
    if (onDisk) {
      return jobs.stream().map(Job::contender).allMatch(Contender::syncsDisk) ? 2 : 8;
    }
    int cores = Runtime.getRuntime().availableProcessors();
    return jobs.stream().anyMatch(job -> job.load().threads() > cores) ? 2 : 1;
  }
}
