<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets the nested build copy from the user's local repository, and not download it all again. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <profiles>
    <profile>
      <id>already-downloaded</id>
      <repositories>
        <repository>
          <id>already-downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>already-downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>already-downloaded</activeProfile>
  </activeProfiles>
</settings>
