package io.nvlog.bench.micro;

import io.nvlog.bench.contender.Contender;
import io.nvlog.bench.contender.Style;
import io.nvlog.bench.support.Releases;
import io.nvlog.bench.support.Series.Role;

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

  /** Returns the same in another style. */
  public Job in(Style other) {
    return new Job(contender, release, other, load);
  }

  /** Returns the contender's name, with the version and the style where they matter. */
  public String label() {
    String name = contender.label();
    if (!release.equals(Releases.CURRENT)) {
      name = "nvlog " + release + name.substring("nvlog".length());
    }
    boolean plain = style == Style.ON_COMMIT && load.records() == 1;
    return contender.role() == Role.NVLOG && !plain ? name + " " + style : name;
  }

  /** Returns why it is in a comparison. */
  public Role role() {
    return release.equals(Releases.CURRENT) ? contender.role() : Role.RELEASE;
  }
}
