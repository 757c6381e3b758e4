package io.nvlog.hostile;

import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;

/** The real machine, with a tap on each call to it. The tap can stall, fail or skip the call. */
public final class TappedHost {
  private static final Set<Class<?>> TAPPED_RESULTS = Set.of(Device.class, Disk.Output.class);

  /** Sees a call before it is made, on the calling thread. */
  public interface Tap {
    /** Returns false to skip a call that has no result. */
    boolean allow(Call call) throws IOException;
  }

  /** A call to a method of {@link Disk}, {@link Disk.Output}, {@link Device} or the scheduler. */
  public record Call(Method method, Object[] arguments) {
    public boolean isSync() {
      return method.getName().startsWith("sync");
    }

    public boolean isWait() {
      return method.getName().equals("park") || method.getName().equals("backOff");
    }

    /** Tells whether it stores frames, and not a header. */
    public boolean isRingStore() {
      return method.getName().equals("store")
          && (long) arguments[0] >= SuperblockLayout.HEADER_LENGTH;
    }
  }

  private TappedHost() {}

  public static Host of(Tap tap) {
    Host real = Host.system();
    return new Host(
        tapped(Disk.class, real.disk(), tap),
        tapped(Scheduler.class, real.scheduler(), tap),
        real.random());
  }

  /**
   * For tests that open thousands of logs, and cut no power. Not for {@code FILE}, whose syncs
   * write.
   */
  public static Host withoutSyncs() {
    return of(call -> !call.isSync());
  }

  private static <T> T tapped(Class<T> type, Object target, Tap tap) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          if (!tap.allow(new Call(method, arguments))) {
            return null;
          }
          try {
            Object result = method.invoke(target, arguments);
            Class<?> resultType = method.getReturnType();
            return TAPPED_RESULTS.contains(resultType) ? tapped(resultType, result, tap) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
