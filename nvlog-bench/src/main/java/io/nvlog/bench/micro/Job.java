package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.support.Releases;
import java.util.ArrayList;
import java.util.List;

/**
 * One contender under one load.
 *
 * @param release which version of nvlog, by its name in {@link Releases}
 * @param style it matters only to nvlog
 */
public record Job(Contender contender, String release, Style style, Load load) {
  /** Refuses a load that the contender does not support. */
  public Job {
    contender.requireSupportFor(load.records(), load.latencyNanos());
  }

  /** Returns a contender in its plain style, which for nvlog is the current version. */
  public static Job of(Contender contender, Load load) {
    return new Job(contender, Releases.CURRENT, Style.ON_COMMIT, load);
  }

  /** Puts each contender under a load, and nvlog once for each of its versions. */
  public static List<Job> all(List<Contender> contenders, List<String> releases, Load load) {
    var jobs = new ArrayList<Job>();
    for (Contender contender : contenders) {
      Job job = of(contender, load);
      jobs.addAll(job.isNvlog() ? releases.stream().map(job::from).toList() : List.of(job));
    }
    return jobs;
  }

  /** Returns the same in another style. */
  public Job in(Style other) {
    return new Job(contender, release, other, load);
  }

  /** Returns the same from another version of nvlog. */
  public Job from(String other) {
    return new Job(contender, other, style, load);
  }

  /** Returns the contender's name, with the version and the style where they matter. */
  public String label() {
    String name = contender.label();
    if (!release.equals(Releases.CURRENT)) {
      name = "nvlog " + release + name.substring("nvlog".length());
    }
    boolean plain = style == Style.ON_COMMIT && load.records() == 1;
    return isNvlog() && !plain ? name + " " + style : name;
  }

  /** Tells whether the contender is nvlog, of any version and on any medium. */
  public boolean isNvlog() {
    return contender.kind() == Contender.Kind.NVLOG;
  }

  /** Tells whether the contender is this version of nvlog. */
  public boolean isCurrent() {
    return isNvlog() && release.equals(Releases.CURRENT);
  }
}
