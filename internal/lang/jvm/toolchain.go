package jvm

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
)

//go:embed java/*.java
var sources embed.FS

// toolchain is a JDK, and the jars of Hive and Hadoop.
type toolchain struct {
	java, javac string
	classpath   string
}

// Check says what this machine lacks to run Java functions. It starts no JVM.
func Check(settings conf.Settings) error {
	_, err := findToolchain(settings)
	return err
}

// CheckClass is Check, and also looks for a class in the jars and among Hive's own.
func CheckClass(settings conf.Settings, class Class) error {
	tools, err := findToolchain(settings)
	if err != nil {
		return err
	}
	file := strings.ReplaceAll(class.Name, ".", "/") + ".class"
	holdsClass := func(entry string) bool { return holds(entry, file) }
	if slices.ContainsFunc(class.Jars, holdsClass) || slices.ContainsFunc(jarsOn(tools.classpath), holdsClass) {
		return nil
	}
	return class.notFound()
}

// holds reports whether a jar or a folder has a file.
func holds(entry, file string) bool {
	folder := os.DirFS(entry)
	if jar, err := zip.OpenReader(entry); err == nil {
		defer jar.Close()
		folder = jar
	}
	_, err := fs.Stat(folder, file)
	return err == nil
}

func findToolchain(settings conf.Settings) (tools toolchain, err error) {
	if err := settings.CheckCode("Java"); err != nil {
		return tools, err
	}
	tools.classpath, err = hiveClasspath(settings)
	if err != nil {
		return tools, err
	}
	tools.javac, err = findTool("javac")
	if err != nil {
		return tools, err
	}
	tools.java, err = findTool("java")
	return tools, err
}

func findTool(name string) (string, error) {
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", diag.Errorf("no JDK was found, since there is no %s", name).Hint("install one, or set JAVA_HOME")
	}
	return path, nil
}

func hiveClasspath(settings conf.Settings) (string, error) {
	written := conf.JavaClasspath.Get(settings)
	entries := existingEntries(filepath.SplitList(written))
	if len(entries) == 0 {
		return "", diag.Errorf("Hive's jars are not at %s", written).Hint("set HIVE_HOME, or %s", conf.JavaClasspath.Key)
	}
	const hadoop = "$HADOOP_HOME/share/hadoop/"
	entries = append(entries, existingEntries([]string{hadoop + "common/*", hadoop + "common/lib/*", hadoop + "mapreduce/*"})...)
	return strings.Join(entries, string(filepath.ListSeparator)), nil
}

// existingEntries replaces environment variables, and keeps the entries of a classpath that then name something.
func existingEntries(entries []string) []string {
	var kept []string
	for _, entry := range entries {
		isDefined := true
		expanded := os.Expand(entry, func(name string) string {
			isDefined = isDefined && os.Getenv(name) != ""
			return os.Getenv(name)
		})
		absolute, err := filepath.Abs(expanded)
		if isDefined && err == nil && len(jarsOn(absolute)) > 0 {
			kept = append(kept, absolute)
		}
	}
	return kept
}

// jarsOn lists the jars and folders of a classpath, in which dir/* stands for the jars in dir.
func jarsOn(classpath string) []string {
	var found []string
	for _, entry := range filepath.SplitList(classpath) {
		if _, err := os.Stat(entry); err == nil {
			found = append(found, entry)
		} else if folder, isWildcard := strings.CutSuffix(entry, "*"); isWildcard {
			names, _ := fs.Glob(os.DirFS(folder), "*.jar") // the pattern is well formed
			for _, name := range names {
				found = append(found, folder+name)
			}
		}
	}
	return found
}

// hostClasses returns the folder of our Java side, which is compiled once for each JDK and set of jars.
func (t toolchain) hostClasses(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", diag.Errorf("there is no folder for compiled Java classes: %w", err)
	}
	names, _ := fs.Glob(sources, "java/*") // the pattern is well formed
	jdk, _ := filepath.EvalSymlinks(t.javac)
	digest := sha256.New()
	fmt.Fprintln(digest, jdk, jarsOn(t.classpath))
	for _, name := range names {
		source, _ := sources.ReadFile(name) // it has just been listed
		digest.Write(source)
	}
	folder := filepath.Join(cache, "minihive", "java", fmt.Sprintf("%x", digest.Sum(nil)[:12]))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	return folder, t.compile(ctx, names, folder)
}

// compile makes the folder appear whole, since other processes may want it at the same time.
func (t toolchain) compile(ctx context.Context, names []string, folder string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, sources); err != nil {
		return err
	}
	flags := []string{"-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-Xmaxerrs", "1", "-cp", t.classpath, "-d", "."}
	javac := exec.CommandContext(ctx, t.javac, append(flags, names...)...)
	javac.Dir = draft
	if output, err := javac.CombinedOutput(); err != nil {
		firstLine, _, _ := strings.Cut(string(output), "\n")
		return diag.Errorf("cannot compile against %s: %w: %s", t.classpath, err, firstLine).
			Hint("%s must hold the jars of both Hive and Hadoop", conf.JavaClasspath.Key)
	}
	err = os.Rename(draft, folder)
	if _, statErr := os.Stat(folder); statErr == nil { // whoever has made it
		return nil
	}
	return err
}
