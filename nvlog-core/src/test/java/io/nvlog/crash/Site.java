package io.nvlog.crash;

import io.nvlog.NvLog;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A line of production code that stores to a ring, fences or syncs, itself or through a helper.
 * They are read from the class files, so that a new one cannot be overlooked.
 *
 * @param className its class
 * @param method its method
 * @param line its line
 * @param callee what it calls
 */
record Site(String className, String method, int line, String callee) {
  private static final Pattern CALLEES =
      Pattern.compile(
          "(Device|Ring)\\.(store|storeFrames|raise|fence|sync)|Disk\\$Output\\.sync|Disk\\.syncFolder"
              + "|(Superblocks|Seal)\\.(persist|write|rewrite)");

  /** The simulator stands in for these, so no call in them is ever made. */
  private static final Pattern BEHIND_THE_SEAM = Pattern.compile(".*\\.medium\\.(?!Disk$).*");

  /**
   * No simulated crash can miss these, since a later call does the same. The sync only paces a
   * backup's writes. The fence is for a virtual thread that blocks and then moves to another CPU.
   */
  private static final Pattern REPEATED_LATER =
      Pattern.compile(
          "PartWriter\\.flush:\\d+ calls Disk\\$Output\\.sync|Restore\\.fill:\\d+ calls"
              + " Ring\\.fence");

  static List<Site> all() throws IOException, URISyntaxException {
    Path classes = Path.of(NvLog.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Site> sites = new ArrayList<>();
    try (Stream<Path> files = Files.walk(classes.resolve("io/nvlog/internal"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).sorted().toList()) {
        ClassModel model = ClassFile.of().parse(file);
        String className = model.thisClass().asInternalName().replace('/', '.');
        if (!BEHIND_THE_SEAM.matcher(className).matches()) {
          for (MethodModel method : model.methods()) {
            method
                .code()
                .ifPresent(
                    code -> collect(className, method.methodName().stringValue(), code, sites));
          }
        }
      }
    }
    sites.removeIf(site -> REPEATED_LATER.matcher(site.toString()).matches());
    return sites;
  }

  private static void collect(String className, String method, CodeModel code, List<Site> sites) {
    int line = 0;
    for (CodeElement element : code) {
      if (element instanceof LineNumber number) {
        line = number.line();
      } else if (element instanceof InvokeInstruction call) {
        String owner = call.owner().asInternalName();
        String callee = owner.substring(owner.lastIndexOf('/') + 1) + "." + call.name();
        if (CALLEES.matcher(callee).matches()) {
          sites.add(new Site(className, method, line, callee));
        }
      }
    }
  }

  boolean isAt(StackWalker.StackFrame frame) {
    return frame.getClassName().equals(className) && frame.getLineNumber() == line;
  }

  @Override
  public String toString() {
    return "%s.%s:%d calls %s"
        .formatted(className.substring(className.lastIndexOf('.') + 1), method, line, callee);
  }
}
