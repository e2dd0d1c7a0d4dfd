package lexicon

import "regexp"

// These are patterns and no class, as they also fit the ends of identifiers and selectors, such as #newPassword.
const passwordWords = `pass ?(word|wort|wd|phrase|code)|kennwort|mot de passe|contraseña|wachtwoord|пароль|密码|密碼|パスワード|비밀번호|(^|[^\pL])(pwd?|senha|hasło)`

var (
	passwordName = nameEndingIn(passwordWords)
	secretName   = nameEndingIn(passwordWords + `|(^|[^\pL])(secret|token|(api|secret|access|private)[ _-]?key)|^pin|^pass`)
)

func nameEndingIn(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(` + words + `)([^\pL]*(again|confirm\w*|repeat\w*))?[^\pL]*$`)
}

// NamesPassword reports whether a field or an input is called as a password is.
func NamesPassword(name string) bool { return passwordName.MatchString(name) }

// NamesSecret is [NamesPassword], for keys, tokens and PINs too.
func NamesSecret(name string) bool { return secretName.MatchString(name) }
