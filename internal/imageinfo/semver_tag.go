package imageinfo

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

var (
	// versionTag splits a tag into its v, its numbers, letters attached to them (3.13.0rc2, 8u432) and a suffix.
	versionTag = regexp.MustCompile(`^(v?)((?:0|[1-9][0-9]*)(?:\.[0-9]+)*)([A-Za-z]+[0-9]+)?([-_][\w.-]+)?$`)
	javaUpdate = regexp.MustCompile(`^u([0-9]+)$`)
	// pythonPreRelease is only read attached to a dotted version: 123a456 is a commit.
	pythonPreRelease = regexp.MustCompile(`^([ab])([0-9]+)$`)
	suffixWord       = regexp.MustCompile(`[-_][^-_]*`)

	// A suffix is a flavour (-alpine) far more often than a pre-release or a build number, so those two are recognised by name.
	// -dev alone, -m1 and -cu118 are flavours.
	preRelease = regexp.MustCompile(
		`^(?:((?i:alpha|beta|rc|pre|preview|ea|snapshot|nightly))(\.?[0-9]+(?:\.[0-9]+)*)?|((?i:dev)|M)(\.?[0-9]+)|(m)(0[0-9]))$`)
	namedBuild = regexp.MustCompile(`^((?:r|b|p|ls|rev|build|CU|ce|ee|gke|eksbuild|k3s|rke2r)\.?)([0-9]+)$`)
	// bareBuild allows for the Unix time that Red Hat appends to a rebuild: 9.4-1214.1726694543.
	bareBuild  = regexp.MustCompile(`^([0-9]+)(?:\.([0-9]{10}))?$`)
	commitHash = regexp.MustCompile(`^g?[0-9a-f]{7,40}$`)
)

// version is a tag that can be ordered.
type version struct {
	tag string
	// shape is the tag without its pre-release, and with a placeholder for each number that may rise and each commit hash.
	// Only tags of one shape are compared. That keeps the flavour, and keeps 7.4, which floats, apart from 7.4.1.
	shape   string
	numbers []uint64
	// pre is the pre-release in semver's spelling, such as rc.1.
	pre    string
	builds []uint64
	// runtime is a build number that may be the major version of Java or Node.js instead, or zero.
	runtime uint64
}

func parseVersion(tag string) (version, bool) {
	parts := versionTag.FindStringSubmatch(tag)
	if parts == nil {
		return version{}, false
	}
	p := tagParser{version: version{tag: tag, shape: parts[1]}}
	for i, digits := range strings.Split(parts[2], ".") {
		p.numbers = append(p.numbers, p.number(digits))
		if i > 0 {
			p.shape += "." + placeholder(digits)
		}
	}
	p.readAttached(parts[3])
	p.readSuffix(suffixWord.FindAllString(parts[4], -1))
	// Many commits may share one version, and their hashes have no order.
	unordered := p.hasCommit && len(p.builds) == 0 && len(p.numbers) <= 3
	return p.version, !p.invalid && !unordered
}

// tagParser builds a version from the pieces of a tag.
type tagParser struct {
	version
	hasCommit, invalid bool
}

func (p *tagParser) number(digits string) uint64 {
	n, err := strconv.ParseUint(digits, 10, 64)
	p.invalid = p.invalid || err != nil
	return n
}

func (p *tagParser) readAttached(letters string) {
	if letters == "" {
		return
	}
	if update := javaUpdate.FindStringSubmatch(letters); update != nil && len(p.numbers) == 1 {
		p.numbers, p.shape = append(p.numbers, 0, p.number(update[1])), p.shape+"u#"
		return
	}
	if short := pythonPreRelease.FindStringSubmatch(letters); short != nil && len(p.numbers) > 1 {
		letters = map[string]string{"a": "alpha", "b": "beta"}[short[1]] + short[2]
	}
	p.pre, _ = readPreRelease([]string{letters})
	p.invalid = p.invalid || p.pre == ""
}

// readSuffix parses the words of a suffix. Each word starts with its separator.
func (p *tagParser) readSuffix(separated []string) {
	words := make([]string, len(separated))
	for i, word := range separated {
		words[i] = word[1:]
	}
	// A bare number after a flavour belongs to it, as in debian-12.
	inFlavour := false
	for i := 0; i < len(words); i++ {
		separator, word := separated[i][:1], words[i]
		if pre, used := readPreRelease(words[i:]); p.pre == "" && pre != "" && (i == 0 || mayFollowFlavour(pre)) {
			p.pre, i = pre, i+used-1
			continue
		}
		named, bare := namedBuild.FindStringSubmatch(word), bareBuild.FindStringSubmatch(word)
		switch {
		case isCommit(word):
			p.hasCommit, p.shape = true, p.shape+separator+"@"
		case named != nil:
			p.addBuild(separator+named[1], named[2])
		case bare != nil && (!inFlavour || isDate(word) || words[i-1] == "build"):
			p.addBuild(separator, bare[1])
			p.builds = append(p.builds, p.number(cmp.Or(bare[2], "0")))
		default:
			if !inFlavour && i > 0 {
				p.noteRuntime(separated[i-1])
			}
			inFlavour, p.shape = true, p.shape+separator+word
		}
	}
}

func (p *tagParser) addBuild(label, digits string) {
	p.builds, p.shape = append(p.builds, p.number(digits)), p.shape+label+placeholder(digits)
}

// noteRuntime records the word before the flavour if it could be a runtime's major version. Java 8 is the lowest such version
// that tags use.
func (p *tagParser) noteRuntime(separated string) {
	n, err := strconv.ParseUint(strings.TrimPrefix(separated, "-"), 10, 64)
	if err == nil && n >= 8 && n < 100 && slices.Equal(p.builds, []uint64{n, 0}) {
		p.runtime = n
	}
}

// readPreRelease reads a pre-release from the first words, and says how many it took: rc-5 is two.
func readPreRelease(words []string) (pre string, used int) {
	parts := preRelease.FindStringSubmatch(words[0])
	if parts == nil {
		return "", 0
	}
	pre, used = strings.ToLower(parts[1]+parts[3]+parts[5]), 1
	numbers := parts[2] + parts[4] + parts[6]
	if numbers == "" && len(words) > 1 && bareBuild.MatchString(words[1]) {
		numbers, used = words[1], 2
	}
	for digits := range strings.FieldsFuncSeq(numbers, func(r rune) bool { return r == '.' }) {
		pre += "." + cmp.Or(strings.TrimLeft(digits, "0"), "0")
	}
	return pre, used
}

// mayFollowFlavour reports whether a pre-release can come after a flavour, as in 13.0.1-ubi-rc. In that position, a word such
// as nightly is a flavour of its own.
func mayFollowFlavour(pre string) bool {
	label, _, _ := strings.Cut(pre, ".")
	return label == "alpha" || label == "beta" || label == "rc"
}

// isCommit reports whether a word is a commit hash. Seven to nine digits that are not a date count too, because one short hash
// in thirty has no letter.
func isCommit(word string) bool {
	if strings.Trim(word, "0123456789") == "" && (len(word) > 9 || isDate(word)) {
		return false
	}
	return commitHash.MatchString(word)
}

// isDate recognises YYYYMMDD, with or without a time after it.
func isDate(digits string) bool {
	const layout = "20060102"
	if len(digits) < len(layout) || !strings.HasPrefix(digits, "20") {
		return false
	}
	_, err := time.Parse(layout, digits[:len(layout)])
	return err == nil
}

// placeholder returns what stands for a number in a shape. Dates have their own, so a date never replaces a counter.
func placeholder(digits string) string {
	if isDate(digits) {
		return "%"
	}
	return "#"
}

// compare orders two versions of one shape.
func (v version) compare(other version) int {
	return cmp.Or(slices.Compare(v.numbers, other.numbers), v.semver().Compare(other.semver()), slices.Compare(v.builds, other.builds))
}

// semver returns the part of the version that a range is checked against: the first three numbers and the pre-release.
func (v version) semver() *semver.Version {
	var first [3]uint64
	copy(first[:], v.numbers)
	return semver.New(first[0], first[1], first[2], v.pre, "")
}

func (v version) release() version {
	v.pre = ""
	return v
}

func (v version) preLabel() string {
	label, _, _ := strings.Cut(v.pre, ".")
	return label
}

// isDevelopmentBuild reports whether the pre-release is built from a branch, and is not a step towards a release.
func (v version) isDevelopmentBuild() bool {
	return slices.Contains([]string{"dev", "nightly", "snapshot"}, v.preLabel())
}
