package io.nvlog.derby;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.derby.impl.io.DirStorageFactory;
import org.apache.derby.io.StorageFile;
import org.apache.derby.io.WritableStorageFactory;

/** Derby's files as usual, with a word to {@link CrashImages} whenever Derby turns to one. */
public final class WatchedDirectory implements WritableStorageFactory {
  private final WritableStorageFactory real = new DirStorageFactory();

  @Override
  public void init(String home, String name, String temporary, String unique) throws IOException {
    real.init(home, name, temporary, unique);
  }

  @Override
  public void shutdown() {
    real.shutdown();
  }

  @Override
  public String getCanonicalName() throws IOException {
    return real.getCanonicalName();
  }

  @Override
  public void setCanonicalName(String name) {
    real.setCanonicalName(name);
  }

  @Override
  public StorageFile newStorageFile(String path) {
    CrashImages.step();
    return real.newStorageFile(path);
  }

  @Override
  public StorageFile newStorageFile(String folder, String name) {
    CrashImages.step();
    return real.newStorageFile(folder, name);
  }

  @Override
  public StorageFile newStorageFile(StorageFile folder, String name) {
    CrashImages.step();
    return real.newStorageFile(folder, name);
  }

  @Override
  public void sync(OutputStream stream, boolean metadata) throws IOException {
    CrashImages.step();
    real.sync(stream, metadata);
  }

  @Override
  public char getSeparator() {
    return real.getSeparator();
  }

  @Override
  public StorageFile getTempDir() {
    return real.getTempDir();
  }

  @Override
  public StorageFile createTemporaryFile(String prefix, String suffix) throws IOException {
    return real.createTemporaryFile(prefix, suffix);
  }

  @Override
  public boolean isFast() {
    return real.isFast();
  }

  @Override
  public boolean isReadOnlyDatabase() {
    return real.isReadOnlyDatabase();
  }

  @Override
  public boolean supportsRandomAccess() {
    return real.supportsRandomAccess();
  }

  @Override
  public boolean supportsWriteSync() {
    return real.supportsWriteSync();
  }

  @Override
  public int getStorageFactoryVersion() {
    return real.getStorageFactoryVersion();
  }
}
