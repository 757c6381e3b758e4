package io.nvlog.bench.oltp;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One JVM for the databases with Derby's own log, one for those with nvlog, and one for those that
 * have its lock manager too.
 *
 * <p>In a shared JVM, every call from Derby to its log would see two classes and be compiled for
 * the mix, which no deployment has. The stock configurations run the same code, so they share a
 * warm-up, and one on a slow disk is as well compiled as the rest.
 */
public final class Engines implements AutoCloseable {
  private final Path folder;
  private final List<String> jvmOptions;
  private final Map<String, EngineJvm> running = new HashMap<>();

  /**
   * Sends Derby's messages, from this JVM too, to files in a folder.
   *
   * @param syncDelay how much slower each sync in those JVMs is to be
   */
  public Engines(Path folder, Duration syncDelay) throws IOException {
    this.folder = folder;
    jvmOptions =
        syncDelay.isZero()
            ? List.of()
            : List.of(SlowSyncs.jvmOption(syncDelay, folder.resolve("slow-syncs")));
    Database.configureEngine(folder.resolve("derby.log"));
  }

  EngineJvm of(Configuration configuration) throws IOException {
    String name = configuration.engine();
    EngineJvm jvm = running.get(name);
    if (jvm == null) {
      jvm = new EngineJvm(name, folder.resolve("derby-" + name + ".log"), jvmOptions);
      running.put(name, jvm);
    }
    return jvm;
  }

  @Override
  public void close() {
    running.values().forEach(EngineJvm::close);
  }
}
