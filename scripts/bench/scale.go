package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// scale times the commands on 50 components, 4 partitions and 20,000 files, each times the factor.
func (b *bench) scale(factor int) {
	components, partitions, files := 50*factor, 4*factor, 20_000*factor
	random := rand.New(rand.NewPCG(1, uint64(factor)))

	var release strings.Builder
	for i := range components {
		var needs []string
		for range min(i, 4) {
			needs = append(needs, fmt.Sprint("c", random.IntN(i)))
		}
		b.write(fmt.Sprintf("site/libraries/c%d.yaml", i), "easyblock: CMake\ndevice_code: %t\ndependencies: [%s]\nconfigopts: [-DBUILD_TEST=OFF]\n", i%2 == 1, strings.Join(needs, ", "))
		fmt.Fprintf(&release, "  c%d: {git: ../../git/large, commit: %040x}\n", i, i)
	}
	b.write("site/releases/7.2.3-wide.yaml", "components:\n%s", &release)
	processors := strings.Fields("gfx900 gfx906 gfx908 gfx90a gfx942 gfx1030 gfx1100 gfx1101 gfx1200 gfx1201")
	var site strings.Builder
	for i := range partitions {
		// Past the first ten, partitions are mixed, so that no two share their builds.
		n := len(processors)
		fmt.Fprintf(&site, "  - {name: p%d, gpus: [%s, %s]}\n", i, processors[i%n], processors[(i+i/n)%n])
	}
	b.write("rocmstack.yaml", "prefix: prefix\nscratch: scratch\neasyconfigs: site\npartitions:\n%s", &site)
	show(fmt.Sprintf("plan, %d components on %d partitions", components, partitions), b.time(b.program, "plan", "7.2.3-wide"))

	b.repository("git/large", func(yield func(string, string) bool) {
		for i := range files {
			if !yield(fmt.Sprintf("include/d%d/d%d/f%d.h", i/2000, i/20, i), sourceText(random)) {
				return
			}
		}
	})
	b.write("site/toolchain/large.yaml", "easyblock: Steps\nsteps: mv include %%(installdir)s\n")
	b.write("site/releases/7.2.3-large.yaml", "components: {large: {git: ../../git/large, tag: v1}}\n")
	show(fmt.Sprintf("fetch, %d files", files), b.time(b.program, "fetch", "7.2.3-large", "--offline"))
	show("export, check and store them", b.build(1, "7.2.3-large", "--only", "large"))
	b.warm("prefix/store")
	show("compose, check and publish their root", b.build(0, "7.2.3-large"))
	show("build with nothing to do", b.build(0, "7.2.3-large"))
	b.warm("prefix/roots")
	show("audit", b.time(b.program, "audit", "prefix/current/7.2.3-large-toolchain"))
	b.warm("prefix/store")
	show("verify", b.time(b.program, "verify"))
}

// warm reads a tree, so that both sizes start from the page cache. Some virtual machines evict a page that is seconds old.
func (b *bench) warm(dir string) { b.run("sh", "-c", `tar -c "$1" | wc -c`, "sh", dir) }

// sourceText averages 8 kB, with a long tail, and compresses about as code does.
func sourceText(random *rand.Rand) string {
	var text strings.Builder
	for size := int(random.ExpFloat64() * 8000); text.Len() < size; {
		fmt.Fprintf(&text, "static inline int function_%x(int value) { return value * %d; }\n", random.Uint32(), random.IntN(1000))
	}
	return text.String()
}
