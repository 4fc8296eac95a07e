"""Telling the code of libraries and runtimes from the project's own."""

import re
from functools import lru_cache

_GO_LIBRARY = (
    "bufio|bytes|compress|container|context|crypto|database|encoding|errors|flag|fmt|go|hash|html|image|internal|io"
    "|iter|log|maps|math|mime|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text"
    "|time|unicode"
)
_GO_PATH = (
    rf"(?:^|/)(?:go(?:lang)?[\d.-]*|libexec|x64|toolchain[^/]*)/src/(?:{_GO_LIBRARY})/"
    r"|^(?:_testmain\.go|(?:runtime(?:/debug)?|testing|reflect|sync|strings|strconv|bytes|fmt|sort|slices|time|net/http"
    r"|encoding/json)/\w+\.go$)"
)
_FOLDERS = frozenset([
    "site-packages", "dist-packages", "node_modules", "vendor", "_pytest", ".cargo", ".rustup", "rustlib", ".nuget",
    "gems", ".rbenv", ".rvm", "_deps", "vcpkg_installed", ".conan", ".conan2", "node-gyp", ".node-gyp", "libsanitizer",
    "compiler-rt", "sysdeps", "csu", "nptl", "libstdc++-v3",
])  # fmt: skip
_STARTS = (
    "node:", "[eval]", "<", "phar:", "/usr/bin/", "/usr/local/bin/",
    *(f"/usr/{local}share/{name}/" for local in ("", "local/") for name in ("php", "ruby", "nodejs")),
    *(f"{top}library/{name}/" for top in ("", "/", "./", "/./") for name in ("std", "core", "alloc", "test")),
    *(f"{top}lib{name}/" for top in ("", "src/") for name in ("std", "core", "alloc")),
)  # fmt: skip
_OTHER_PATH = (
    r"(?:^|/)(?:lib/(?:python|pypy|ruby)[\d.]*t?|python[\d.]*/lib|pkg/mod|rustc/[0-9a-f]{8,}"
    r"|usr/(?:local/)?(?:include|lib\d*)|include/(?:c\+\+|python[\d.]+\w?)|lib/(?:gcc|clang)"
    r"|[\w.]+\.(?:sdk|xctoolchain)|opt/homebrew|nix/store)/"
    r"|(?:bin|scripts)/(?:pytest|py\.test|django-admin|coverage)$|^internal/.*\.js$"
)
DOTNET_LIBRARIES = (
    "System.", "Microsoft.", "NUnit.", "Xunit.", "FluentAssertions.", "AwesomeAssertions.", "Shouldly.", "Moq.",
    "NSubstitute.", "Castle.", "TechTalk.", "Reqnroll.", "NFluent.", "Newtonsoft.", "UnityEngine.", "TUnit.",
    "Expecto.", "FsUnit.", "Fixie.", "OpenQA.", "InvokeStub_", "lambda_method",
)  # fmt: skip
JVM_LIBRARIES = (
    "java.", "javax.", "jakarta.", "jdk.", "sun.", "com.sun.", "junit.", "org.junit.", "org.opentest4j.",
    "org.testng.", "org.assertj.", "org.hamcrest.", "org.mockito.", "org.gradle.", "worker.org.gradle.",
    "org.apache.maven.", "org.apache.tools.ant.", "org.springframework.", "org.scalatest.", "org.spockframework.",
    "org.codehaus.groovy.", "groovy.", "scala.", "kotlin.", "kotlinx.", "io.kotest.", "com.google.common.",
    "com.fasterxml.", "net.bytebuddy.", "android.", "androidx.", "org.robolectric.", "clojure.", "munit.",
    "org.hibernate.", "org.apache.commons.", "org.codehaus.surefire.", "org.eclipse.jetty.", "io.netty.", "reactor.",
    "org.apache.catalina.", "org.apache.tomcat.", "org.apache.coyote.", "org.apache.http.", "org.apache.hc.",
    "org.apache.logging.", "org.apache.kafka.", "org.apache.spark.", "org.apache.hadoop.", "org.slf4j.", "ch.qos.",
    "org.postgresql.", "com.mysql.", "org.h2.", "org.sqlite.", "com.zaxxer.", "com.google.gson.", "org.yaml.",
    "okhttp3.", "io.grpc.", "io.undertow.", "io.vertx.", "org.jboss.", "org.glassfish.", "akka.", "sbt.",
    "com.amazonaws.", "software.amazon.", "com.mongodb.", "org.codehaus.plexus.",
)  # fmt: skip


@lru_cache(maxsize=4096)
def is_library_path(path: str) -> bool:
    path = path.lower().replace("\\", "/")
    if path.startswith(_STARTS) or not _FOLDERS.isdisjoint(path.split("/")[:-1]):
        return True
    return bool(re.search(_OTHER_PATH, path) or (("/src/" in path or ".go" in path) and re.search(_GO_PATH, path)))
