package io.nvlog.bench.oltp;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import io.nvlog.bench.support.BenchException;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * Makes every sync of a child JVM slower, as it is on a disk behind a network.
 *
 * <p>The child gets copies of the JDK's file classes that sleep before each sync, and before each
 * write to a file that was opened for synchronous writes, as Derby's own log is. So both logs run
 * unchanged and pay by one rule. The syncs of different threads overlap, as on such a disk.
 */
final class SlowSyncs {
  private static final ClassDesc THREAD = ClassDesc.of(Thread.class.getName());
  private static final MethodTypeDesc SLEEP = MethodTypeDesc.of(CD_void, CD_long, CD_int);

  /** The methods of a class whose names start so. A write syncs if the field "sync" says so. */
  private record Site(String type, String method, boolean isWrite) {}

  private static final List<Site> SITES =
      List.of(
          new Site("java/io/FileDescriptor", "sync", false),
          new Site("java/nio/MappedMemoryUtils", "force", false),
          new Site("sun/nio/ch/UnixFileDispatcherImpl", "force", false),
          new Site("java/io/RandomAccessFile", "implWrite", true),
          new Site("sun/nio/ch/FileChannelImpl", "implWrite", true));

  private SlowSyncs() {}

  /** Writes the classes to a folder, and returns the JVM option that puts them to use. */
  static String jvmOption(Duration delay, Path folder) throws IOException {
    for (Site site : SITES) {
      Path original = Path.of(URI.create("jrt:/java.base/" + site.type() + ".class"));
      Path copy = folder.resolve(site.type() + ".class");
      if (!System.getProperty("os.name").equals("Linux") || Files.notExists(original)) {
        throw new BenchException("syncs can be made slower only on Linux, with JDK 25");
      }
      Files.createDirectories(copy.getParent());
      Files.write(copy, slowed(ClassFile.of().parse(original), site, delay));
    }
    return "--patch-module=java.base=" + folder;
  }

  private static byte[] slowed(ClassModel type, Site site, Duration delay) {
    Predicate<MethodModel> syncs =
        method ->
            method.methodName().stringValue().startsWith(site.method())
                && method.code().isPresent();
    if (type.methods().stream().noneMatch(syncs)) {
      throw new BenchException("syncs cannot be made slower: this JDK lacks " + site);
    }
    var sleepFirst =
        new CodeTransform() {
          @Override
          public void atStart(CodeBuilder code) {
            if (site.isWrite()) {
              code.aload(0).getfield(type.thisClass().asSymbol(), "sync", CD_boolean);
              code.ifThen(block -> sleep(block, delay));
            } else {
              sleep(code, delay);
            }
          }

          @Override
          public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
          }
        };
    return ClassFile.of()
        .transformClass(type, ClassTransform.transformingMethodBodies(syncs, sleepFirst));
  }

  private static void sleep(CodeBuilder code, Duration delay) {
    code.loadConstant(delay.toMillis()).loadConstant(delay.toNanosPart() % 1_000_000);
    code.invokestatic(THREAD, "sleep", SLEEP);
  }
}
