package io.nvlog.bench.oltp;

import io.nvlog.bench.support.BenchException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One setup in a race: the handle of its database in a child JVM, and its figures so far. */
public final class Entrant {
  private final Setup setup;
  private final EngineJvm jvm;
  private final Map<Case, List<Turn>> turns = new HashMap<>();
  private final Map<Case, Double> loggingShares = new HashMap<>();
  private long mostLogFileBytes;

  Entrant(Setup setup, EngineJvm jvm) {
    this.setup = setup;
    this.jvm = jvm;
  }

  /** Returns what it runs on. */
  public Setup setup() {
    return setup;
  }

  /** Boots the database, and makes sure that it runs on the log that its figures will name. */
  public void boot() throws IOException {
    Engine.Name name = name();
    String found = jvm.call(engine -> engine.boot(name));
    if (!found.equals(Database.describeLog(setup.ring().map(Setup.Ring::facts)))) {
      throw new BenchException("'%s' booted with %s".formatted(setup.name(), found));
    }
  }

  /** Shuts the database down, and returns the number of its next transaction. */
  public int shutDown() throws IOException {
    Engine.Name name = name();
    return jvm.call(engine -> engine.shutDown(name));
  }

  /** Returns what is wrong with the database. */
  public List<String> audit(Auditor auditor) throws IOException {
    Engine.Name name = name();
    return jvm.call(engine -> engine.audit(name, auditor));
  }

  /** Returns the measured turns of a case, as one. */
  public Turn total(Case load) {
    return turnsOf(load).stream().reduce(Turn::plus).orElseThrow();
  }

  void fillCache() throws IOException {
    Engine.Name name = name();
    jvm.call(
        engine -> {
          engine.fillCache(name);
          return true;
        });
  }

  void warmUp(Workload workload, int clients, Duration length) throws IOException {
    Engine.Name name = name();
    jvm.call(
        engine -> {
          engine.warmUp(name, workload, clients, length);
          return true;
        });
  }

  void measure(Case load, Workload workload, Duration length) throws IOException {
    Engine.Name name = name();
    int clients = load.clients();
    turnsOf(load).add(jvm.call(engine -> engine.run(name, workload, clients, length)));
    mostLogFileBytes = Math.max(mostLogFileBytes, Database.bytesIn(setup.logFiles()));
  }

  void sampleLogging(Case load, Workload workload, Duration length) throws IOException {
    Engine.Name name = name();
    int clients = load.clients();
    loggingShares.put(
        load, jvm.call(engine -> engine.sampleLogging(name, workload, clients, length)));
  }

  Result result(Case load, Prices prices) {
    Turn total = total(load);
    Footprint footprint = setup.footprint(mostLogFileBytes);
    return new Result(
        load.benchmark(),
        load.clients(),
        load.readPercent(),
        setup.configuration(),
        total.perSecond(),
        turnsOf(load).stream().map(Turn::perSecond).toList(),
        total.micros(50),
        total.micros(99),
        total.micros(99.9),
        loggingShares.getOrDefault(load, Double.NaN),
        (double) total.compilingMillis() * 1e6 / (double) total.nanos(),
        total.deadlocks(),
        total.lockTimeouts(),
        footprint,
        prices.dollars(footprint));
  }

  private List<Turn> turnsOf(Case load) {
    return turns.computeIfAbsent(load, _ -> new ArrayList<>());
  }

  private Engine.Name name() {
    return new Engine.Name(setup.database());
  }
}
