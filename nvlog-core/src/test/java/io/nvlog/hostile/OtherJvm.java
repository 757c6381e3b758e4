package io.nvlog.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a static method of a test in another JVM, whose surroundings the test can choose. */
public final class OtherJvm {
  private final List<String> wrapper = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private String nativeAccess = "--enable-native-access=ALL-UNNAMED";
  private String classPath = System.getProperty("java.class.path");

  public static void main(String[] args) throws Throwable {
    try {
      Class.forName(args[0]).getDeclaredMethod(args[1], Path.class).invoke(null, Path.of(args[2]));
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  public OtherJvm with(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  /** Makes the classes in a folder replace those of the same name. */
  public OtherJvm withClassesFrom(Path folder) {
    classPath = folder + File.pathSeparator + classPath;
    return this;
  }

  OtherJvm withOptions(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  OtherJvm withNativeAccessDenied() {
    nativeAccess = "--illegal-native-access=deny";
    return this;
  }

  /** Gives it mounts of its own, which end with it. Skips the test where that is not allowed. */
  OtherJvm withMount(Path folder, String arguments) {
    String script = "mount " + arguments + " \"$0\" && exec \"$@\"";
    return wrappedIn(
        "needs a mount namespace, by unshare --map-root-user --mount",
        List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, folder.toString()));
  }

  /** Makes file permissions bind it, as they bind any user but root. */
  public OtherJvm boundByPermissions() {
    return System.getProperty("user.name").equals("root")
        ? wrappedIn(
            "root needs setpriv to give up its override of file permissions",
            List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"))
        : this;
  }

  private OtherJvm wrappedIn(String need, List<String> command) {
    wrapper.addAll(command);
    List<String> trial = new ArrayList<>(wrapper);
    trial.add("true");
    boolean works;
    try {
      works = new ProcessBuilder(trial).start().onExit().join().exitValue() == 0;
    } catch (IOException e) {
      works = false;
    }
    assumeTrue(works, need);
    return this;
  }

  /** How a JVM ended, and all that it printed. */
  public record Exit(int status, String output) {}

  /** Fails the test, with all that the JVM printed, unless the method returns. */
  public void run(Class<?> type, String method, Path argument) throws IOException {
    Exit exit = runMain(OtherJvm.class, List.of(type.getName(), method, argument.toString()));
    assertThat(exit.status()).as("%s:%n%s", method, exit.output()).isZero();
  }

  public Exit runMain(Class<?> main, List<String> arguments) throws IOException {
    Path crashLog = Files.createTempFile("nvlog-crash", ".log");
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(List.of("-XX:-CreateCoredumpOnCrash", "-XX:ErrorFile=" + crashLog));
    command.addAll(options);
    command.addAll(List.of(nativeAccess, "-cp", classPath, main.getName()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);

    Process process = builder.start();
    try {
      String output = String.join("\n", process.inputReader().lines().toList());
      return new Exit(process.onExit().join().exitValue(), output);
    } finally {
      process.destroyForcibly();
      Files.delete(crashLog);
    }
  }
}
