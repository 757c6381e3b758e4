package io.nvlog.hostile;

import io.nvlog.internal.format.SuperblockLayout;
import io.nvlog.internal.medium.Device;
import io.nvlog.internal.medium.Disk;
import io.nvlog.internal.medium.Host;
import io.nvlog.internal.medium.Resources;
import io.nvlog.internal.medium.Scheduler;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A machine, by default the real one, with a tap that can stall, fail or skip each call to it. */
public final class TappedHost {
  private static final Set<Class<?>> TAPPED_RESULTS =
      Set.of(Disk.class, Device.class, Disk.Output.class);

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

    public boolean isDeviceCall() {
      return method.getDeclaringClass() == Device.class;
    }

    public boolean isWait() {
      return Set.of("park", "backOff", "join").contains(method.getName());
    }

    /** Tells whether it stores frames, and not a header. */
    public boolean isRingStore() {
      return method.getName().equals("store")
          && (long) arguments[0] >= SuperblockLayout.HEADER_LENGTH;
    }
  }

  private TappedHost() {}

  public static Host of(Tap tap) {
    return of(Host.system(), tap);
  }

  public static Host of(Host host, Tap tap) {
    return new Host(
        tapped(Disk.class, host.disk(), tap),
        tapped(Scheduler.class, host.scheduler(), tap),
        host.random());
  }

  /** For tests that open thousands of logs, and cut no power. */
  public static Host withoutSyncs() {
    return of(call -> !call.isSync());
  }

  /**
   * As {@link #withoutSyncs}, and quicker still: a file is mapped once in each way, until the
   * resources are closed. For files that change only in place, and are not sparse.
   */
  public static Host keepingMappings(Resources resources) {
    Host host = withoutSyncs();
    Map<List<Object>, Device> kept = new HashMap<>();
    Tap stayOpen = call -> !Set.of("close", "allocate").contains(call.method().getName());
    InvocationHandler handler =
        (_, method, arguments) -> {
          if (!method.getName().equals("map")) {
            return invoke(host.disk(), method, arguments);
          }
          List<Object> key = List.of(arguments);
          if (!kept.containsKey(key)) {
            kept.put(key, resources.add((Device) invoke(host.disk(), method, arguments)));
          }
          return tapped(Device.class, kept.get(key), stayOpen);
        };
    return new Host(proxy(Disk.class, handler), host.scheduler(), host.random());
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
          Object result = invoke(target, method, arguments);
          Class<?> resultType = method.getReturnType();
          return TAPPED_RESULTS.contains(resultType) ? tapped(resultType, result, tap) : result;
        };
    return proxy(type, handler);
  }

  private static Object invoke(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
