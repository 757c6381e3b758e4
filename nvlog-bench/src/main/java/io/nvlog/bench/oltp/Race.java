package io.nvlog.bench.oltp;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Copies of one database that take short turns, so that all meet the same drift of the machine. */
public final class Race implements Closeable {
  private static final int WARM_UP_ROUNDS = 2;
  private static final int ROUNDS_FOR_EACH_SAMPLED = 6;

  private final List<Entrant> entrants = new ArrayList<>();
  private final Consumer<String> progress;

  /** Boots each setup in its JVM. */
  public Race(List<Setup> setups, Engines engines, Consumer<String> progress) throws IOException {
    this.progress = progress;
    for (Setup setup : setups) {
      entrants.add(new Entrant(setup, engines.of(setup.configuration())));
    }
    for (Entrant entrant : entrants) {
      entrant.boot();
    }
  }

  /** Returns them in the order of their setups. */
  public List<Entrant> entrants() {
    return List.copyOf(entrants);
  }

  /** Warms up, then measures every case once a round. */
  public void run(Map<Case, Workload> cases, Pace pace) throws IOException {
    for (Entrant entrant : entrants) {
      entrant.fillCache();
    }
    warmUp(cases, pace.warmUp());
    var order = new ArrayList<>(entrants);
    for (int round = 1; round <= pace.rounds(); round++) {
      progress.accept("measuring, round %d of %d".formatted(round, pace.rounds()));
      for (var load : cases.entrySet()) {
        for (Entrant entrant : order) {
          entrant.measure(load.getKey(), load.getValue(), pace.turn());
        }
      }
      Collections.reverse(order); // so that none always follows the same other
    }
  }

  /** Sampling slows a client, so it has turns of its own. */
  void sampleLogging(Map<Case, Workload> cases, Pace pace) throws IOException {
    progress.accept("sampling the time in logging");
    Duration length =
        pace.turn().multipliedBy(Math.ceilDiv(pace.rounds(), ROUNDS_FOR_EACH_SAMPLED));
    for (var load : cases.entrySet()) {
      for (Entrant entrant : entrants) {
        entrant.sampleLogging(load.getKey(), load.getValue(), length);
      }
    }
  }

  /** Shuts the databases down. */
  @Override
  public void close() throws IOException {
    for (Entrant entrant : entrants) {
      entrant.shutDown();
    }
  }

  /** Each JVM gets the same time, and spreads it over its databases and all the cases. */
  private void warmUp(Map<Case, Workload> cases, Duration length) throws IOException {
    for (int round = 1; round <= WARM_UP_ROUNDS && length.isPositive(); round++) {
      progress.accept("warming up, round %d of %d".formatted(round, WARM_UP_ROUNDS));
      for (var load : cases.entrySet()) {
        for (Entrant entrant : entrants) {
          long turns = WARM_UP_ROUNDS * inSameJvm(entrant) * cases.size();
          entrant.warmUp(load.getValue(), load.getKey().clients(), length.dividedBy(turns));
        }
      }
    }
  }

  private long inSameJvm(Entrant entrant) {
    String engine = entrant.setup().configuration().engine();
    return entrants.stream()
        .filter(it -> it.setup().configuration().engine().equals(engine))
        .count();
  }
}
