# shellcheck shell=sh
# Finds and installs what the other scripts need. Sourced from the repository's root.

say() { printf '%s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

need_go() {
	have go || die "Go is not installed. Get it from https://go.dev/dl/ and run this again."
}

have_browser() {
	if [ -n "${ERRAND_BROWSER:-}" ]; then
		have "$ERRAND_BROWSER" || die "ERRAND_BROWSER is $ERRAND_BROWSER, which is not a program. Correct it or unset it."
		return 0
	fi
	for name in chromium-headless-shell chrome-headless-shell google-chrome google-chrome-stable \
		chromium chromium-browser microsoft-edge; do
		have "$name" && return 0
	done
	for name in "Google Chrome" Chromium "Microsoft Edge"; do
		for folder in /Applications "${HOME:-}/Applications"; do
			[ -x "$folder/$name.app/Contents/MacOS/$name" ] && return 0
		done
	done
	# Git Bash on Windows.
	for folder in "${PROGRAMFILES:-}" "${PROGRAMFILES:-} (x86)" "${LOCALAPPDATA:-}"; do
		for name in Google/Chrome/Application/chrome.exe Microsoft/Edge/Application/msedge.exe; do
			[ -x "$folder/$name" ] && return 0
		done
	done
	return 1
}

package_manager() {
	for name in apt-get dnf pacman apk zypper brew; do
		have "$name" && echo "$name" && return 0
	done
	return 1
}

# packages MANAGER TOOL prints the packages that provide TOOL.
packages() {
	case $1:$2 in
	brew:browser) echo google-chrome ;;
	*:browser) echo chromium ;;
	brew:node) echo node ;;
	zypper:node) echo nodejs-default npm-default ;;
	*:node) echo nodejs npm ;;
	apt-get:tesseract) echo tesseract-ocr ;;
	pacman:tesseract) echo tesseract tesseract-data-eng ;;
	apk:tesseract) echo tesseract-ocr tesseract-ocr-data-eng ;;
	zypper:tesseract) echo tesseract-ocr ;;
	apt-get:xvfb-run) echo xvfb ;;
	dnf:xvfb-run) echo xorg-x11-server-Xvfb ;;
	pacman:xvfb-run) echo xorg-server-xvfb ;;
	dnf:xauth) echo xorg-x11-xauth ;;
	pacman:xauth) echo xorg-xauth ;;
	apt-get:dejavu) echo fonts-dejavu-core ;;
	dnf:dejavu) echo dejavu-sans-fonts ;;
	pacman:dejavu) echo ttf-dejavu ;;
	apk:dejavu) echo font-dejavu ;;
	zypper:dejavu) echo dejavu-fonts ;;
	dnf:dbus-daemon) echo dbus-daemon ;;
	zypper:dbus-daemon) echo dbus-1 ;;
	*:dbus-daemon) echo dbus ;;
	apt-get:gtk3-widget-factory) echo gtk-3-examples ;;
	dnf:gtk3-widget-factory) echo gtk3-devel ;;
	pacman:gtk3-widget-factory) echo gtk3-demos ;;
	apt-get:wine) echo wine wine64 ;;
	apt-get:x86_64-w64-mingw32-ld) echo binutils-mingw-w64-x86-64 ;;
	dnf:x86_64-w64-mingw32-ld) echo mingw64-binutils ;;
	*:x86_64-w64-mingw32-ld) echo mingw-w64-binutils ;;
	apt-get:pygobject) echo python3-gi gir1.2-gtk-3.0 gir1.2-atspi-2.0 ;;
	pacman:pygobject) echo python-gobject ;;
	*:pygobject) echo python3-gobject ;;
	pacman:lowriter | pacman:localc | pacman:libreoffice-gtk3) echo libreoffice-still ;;
	*:lowriter) echo libreoffice-writer ;;
	*:localc) echo libreoffice-calc ;;
	*:gnome-keyring-daemon) echo gnome-keyring ;;
	*) echo "$2" ;;
	esac
}

# can_sudo asks for a password only when someone is there to type it.
can_sudo() {
	have sudo || return 1
	sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }
}

# install_tools TOOL... installs the tools, or says how and fails.
install_tools() {
	[ $# -gt 0 ] || return 0
	if ! manager=$(package_manager); then
		say "Missing: $*. No package manager was found, so install them yourself and run this again."
		say "Chrome, Chromium or Edge will do as the browser; set ERRAND_BROWSER if it is not on PATH."
		return 1
	fi
	list=
	for tool; do list="$list $(packages "$manager" "$tool")"; done
	case $manager in
	apt-get) how="apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends$list" ;;
	dnf) how="dnf install -y$list" ;;
	pacman) how="pacman -S --needed --noconfirm$list" ;;
	apk) how="apk add$list" ;;
	zypper) how="zypper --non-interactive install$list" ;;
	brew) how="brew install$list" ;;
	esac
	sudo=
	if [ "$manager" != brew ] && [ "$(id -u)" != 0 ]; then
		if ! can_sudo; then
			say "Missing: $*. You have no right to install packages here. Have this run as root, then try again:"
			say "    $how"
			return 1
		fi
		sudo=sudo
	fi
	say "Installing what is missing ($*): ${sudo:+sudo }$how"
	$sudo sh -c "$how" >&2 && return 0
	say "That failed. Install$list yourself and run this again."
	return 1
}

# need_node_modules runs `npm ci` unless node_modules is newer than the lock file.
need_node_modules() {
	{ have node && have npm; } || install_tools node || exit 1
	[ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] && return 0
	say "Installing the development packages: npm ci"
	npm ci >&2
}
