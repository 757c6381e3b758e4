package io.nvlog.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;

/**
 * The entry point of the jar, and its one class that any Java from 8 on can load. On a Java that is
 * too old for the rest, it runs the jar again on an installed one that is not.
 */
public final class Launcher {
  private static final int NEEDED_VERSION = 25;
  private static final int FAILED = 3;
  private static final String MAIN = "io.nvlog.cli.Main";

  private Launcher() {}

  /** Runs the tool, and exits with its code. */
  public static void main(String[] args) throws ReflectiveOperationException, InterruptedException {
    String running = System.getProperty("java.specification.version");
    if (majorVersion(running) >= NEEDED_VERSION) {
      Class.forName(MAIN).getMethod("main", String[].class).invoke(null, (Object) args);
      return;
    }
    String problem = "none was found; install one, or set JAVA25_HOME";
    try {
      for (File home : javaHomes()) {
        if (isNewEnough(home)) {
          System.exit(runOn(home, args));
        }
      }
    } catch (IOException | URISyntaxException e) {
      problem = "that failed to start: " + e.getMessage();
    }
    System.err.println(
        "nvlog: this is Java "
            + running
            + "; the tool needs "
            + NEEDED_VERSION
            + ", and "
            + problem);
    System.exit(FAILED);
  }

  private static List<File> javaHomes() {
    List<File> homes = new ArrayList<>();
    for (String variable : Arrays.asList("JAVA25_HOME", "JAVA_HOME")) {
      if (System.getenv(variable) != null) {
        homes.add(new File(System.getenv(variable)));
      }
    }
    // Package managers put every JDK in one folder, and so does SDKMAN.
    File siblings = new File(System.getProperty("java.home")).getParentFile();
    for (File folder : Arrays.asList(siblings, new File("/usr/lib/jvm"))) {
      File[] installed = folder == null ? null : folder.listFiles();
      if (installed != null) {
        Arrays.sort(installed);
        homes.addAll(Arrays.asList(installed));
      }
    }
    return homes;
  }

  private static boolean isNewEnough(File home) {
    Properties release = new Properties();
    try (InputStream input = Files.newInputStream(new File(home, "release").toPath())) {
      release.load(input);
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
    return majorVersion(release.getProperty("JAVA_VERSION", "")) >= NEEDED_VERSION
        && new File(home, "bin/java").canExecute();
  }

  /** Returns the first number in a version such as {@code "25.0.3"}, or 0. */
  private static int majorVersion(String version) {
    return Integer.parseInt("0" + version.replaceFirst("(?s)^\\D*(\\d{0,4}).*", "$1"));
  }

  private static int runOn(File home, String[] args)
      throws IOException, URISyntaxException, InterruptedException {
    File jar = new File(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> command = new ArrayList<>();
    command.add(new File(home, "bin/java").getPath());
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (option.startsWith("-Xmx") || option.startsWith("-D")) {
        command.add(option);
      }
    }
    command.addAll(Arrays.asList("-jar", jar.getPath()));
    command.addAll(Arrays.asList(args));
    // The hook comes first, so that no signal can leave the tool running.
    CompletableFuture<Optional<Process>> tool = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> tool.join().ifPresent(Launcher::stop)));
    try {
      Process process = new ProcessBuilder(command).inheritIO().start();
      tool.complete(Optional.of(process));
      return process.waitFor();
    } finally {
      tool.complete(Optional.empty());
    }
  }

  /** Passes a signal on, and lets the tool clean up. */
  private static void stop(Process tool) {
    tool.destroy();
    try {
      tool.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
