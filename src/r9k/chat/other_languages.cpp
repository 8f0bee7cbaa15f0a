// The negations of each language, then the other words that hold its sentences together. A word
// that is above all a first name is left out, and so is one of one letter. As with the English
// list, adding a word is safe for stored history.

#include <array>

#include "r9k/chat/common_words.h"

namespace unsaid::r9k::chat {

std::span<const std::string_view> other_languages() {
  static constexpr auto languages = std::to_array<std::string_view>({
      // Spanish
      "no ni nunca jamás jamas nada nadie ningún ningun ninguno ninguna tampoco sin "
      "sí si el la los las un una unos unas lo le les se me te nos yo tú tu él ellos "
      "ellas usted nosotros mi mis su sus de del en con por para sobre entre hasta desde "
      "pero que qué como cómo cuando cuándo donde dónde porque quien quién cual cuál es son "
      "soy eres era fue ser estar está esta están este esto eso ese esa estoy hay ha he "
      "tiene tengo puede puedo quiero hace hacer va voy muy más mas menos ya aún aun todavía "
      "también tambien solo sólo siempre todo todos toda algo alguien mucho poco bien mal "
      "bueno buena buenas malo aquí aqui ahora hoy ayer mañana antes después casi otro otra "
      "uno dos tres hola gracias adiós vale claro funciona",
      // Portuguese
      "não nao nem nunca jamais nada ninguém ninguem nenhum nenhuma sem "
      "sim os as um uma uns umas eu você voce vocês ele ela eles elas nós meu minha seu sua "
      "do da dos das no na nos nas em com pelo pela pra até ou mas se quando onde quem são "
      "sou foi estou tá tem tenho pode posso vai vou faz muito mais já ainda também só sempre "
      "tudo isso isto esse essa aqui agora hoje ontem bem bom boa ruim dois olá oi obrigado "
      "obrigada tchau",
      // French
      "ne pas non ni jamais rien personne aucun aucune plus sans guère nul "
      "oui le la les un une des du de au aux je tu il elle on nous vous ils elles moi toi lui "
      "eux me te se mon ma mes ton ta tes son sa ses notre votre leur ce cet cette ces ça ca "
      "cela qui que qu quoi dont où et ou mais donc car si dans sur sous avec pour par chez "
      "vers est sont suis es était être ai as avez avons ont avoir fait faire va vais peut "
      "peux veux faut très trop peu bien mal bon bonne tout tous toute aussi encore déjà "
      "toujours ici là maintenant quand comment pourquoi moins avant après deux trois bonjour "
      "bonsoir salut merci marche",
      // German
      "nicht nichts nix kein keine keinen keinem keiner keines keins nein nie niemals niemand "
      "nirgends nirgendwo ohne weder kaum nee "
      "ja doch der die das den dem des ein eine einen einem einer ich du er sie es wir ihr "
      "mich mir dich dir sich uns euch mein meine dein deine sein seine man und oder aber "
      "denn wenn weil dass ob als wie was wer wo wann warum im am an auf aus bei mit nach von "
      "vor zu zum zur für über unter gegen ist sind bin bist war hat habe hast haben wird "
      "werden kann muss soll darf geht gibt macht auch nur noch schon sehr mehr immer wieder "
      "hier da dort jetzt heute morgen gestern alle alles etwas viel gut schlecht richtig "
      "falsch mal eins zwei drei hallo danke bitte tschüss",
      // Italian
      "non né mai niente nulla nessuno nessuna nessun senza neanche nemmeno neppure mica "
      "sì il lo gli una uno io tu lui noi voi loro mi ti ci vi mio tuo suo di del "
      "della dei da dal nel nella con su per tra fra ma se che chi cosa come dove quando "
      "perché perche sono sei siamo ho hai ha hanno può posso fa va questo questa quello "
      "molto poco più meno già ancora anche solo sempre tutto tutti qui ora oggi ieri bene "
      "male due tre ciao grazie prego funziona",
      // Dutch
      "niet geen nee neen nooit niets niks niemand nergens zonder noch "
      "wel de het een ik jij je hij zij ze wij jullie mij mijn jouw zijn haar dit dat deze "
      "die en of maar want als omdat wat wie waar hoe waarom op aan van voor met naar bij uit "
      "om te is bent heb hebt heeft kan moet wil zal wordt gaat werkt ook nog alleen "
      "altijd heel veel meer hier daar nu goed slecht hoi bedankt dank",
      // Swedish, Norwegian and Danish
      "inte ej icke ikke ikkje nej nei aldrig aldri ingen inget inga ingenting intet utan "
      "uten uden "
      "och og eller men att jag jeg hon hun vi det den ett et är er var har kan ska skal "
      "vill vil på av af för med till til från fra som om vad hva hvad här her nå också også "
      "mycket meget bara bare bra godt hej hei tack takk tak",
      // Finnish
      "ei en et emme ette eivät älä eikä koskaan mitään kukaan ilman "
      "kyllä joo ja tai mutta että jos kun minä sinä hän se me te ne tämä on olen oli ovat "
      "mikä mitä missä miksi nyt myös vain vielä hyvä moi kiitos toimii",
      // Polish
      "nie nigdy nic nikt nigdzie żaden żadna żadne bez ani "
      "tak ja ty on ona ono my wy oni mnie mi się sie to ten ta te na do od po za ze przy dla "
      "ale lub albo czy że jak co kto gdzie kiedy jest są był była być mam ma może można "
      "już jeszcze też tylko bardzo zawsze teraz tu dobrze źle cześć dzięki działa",
      // Czech and Slovak
      "ne není neni nejsem nejde nikdy nikdo nikto nič žádný nemám "
      "ano áno já jsem som jsi je jsou byl ale nebo alebo když jak kde proč už ještě taky jen "
      "teď dobře ahoj díky",
      // Croatian, Serbian, Bosnian and Slovene
      "nije nisam nisi nismo nisu nema nemam neću nemoj nikad nikada ništa nista nitko niko "
      "nigdje niti nikoli "
      "da li su smo ste ili ako što sto šta tko kako gdje kada zašto ovo već još samo "
      "vrlo dobro hvala није нисам нема никад ништа",
      // Romanian
      "nu nici niciodată nimic nimeni niciun nicio fără fara "
      "și si sau dar că dacă eu el ea noi voi este sunt am are cu pe din pentru ce cum unde "
      "mai foarte acum aici bine mulțumesc",
      // Hungarian
      "nem sem se nincs nincsen soha semmi senki nélkül "
      "igen az egy és vagy hogy ha én mi ez van volt már még csak nagyon itt jó szia "
      "köszi",
      // Turkish
      "değil degil yok hayır hayir hiç hic asla hiçbir kimse olmaz "
      "evet var bir bu şu ve veya ama ile için gibi de da mı mi mu mü ne neden nasıl nerede "
      "sen biz siz onlar çok az daha en her şimdi iyi kötü tamam merhaba selam teşekkürler",
      // Indonesian and Malay
      "tidak tak bukan belum jangan tanpa nggak ngga gak enggak tiada "
      "ya iya yang atau tapi di ke dari untuk dengan ini itu saya aku kamu anda dia kami kita "
      "mereka sudah akan bisa boleh mau juga saja sangat apa siapa baik",
      // Tagalog
      "hindi wala huwag ayaw "
      "oo ang ng mga sa ay ako ikaw siya ito po ba lang salamat",
      // Swahili
      "hapana si sio siyo hakuna bila kamwe "
      "ndiyo na wa kwa ni mimi wewe sana asante",
      // Vietnamese
      "không khong ko chưa chẳng chả đừng "
      "có là và của tôi bạn này đó được đã đang sẽ rất cũng với cho một vâng",
      // Russian
      "не нет ни никогда ничего ничто никто нигде никак никакой нельзя без нету неа "
      "да он она оно мы вы они ты меня мне тебя тебе его её ее их нас вас мой моя твой это "
      "этот эта то тот так там тут здесь на по за из от до для при про об но или если что "
      "чтобы как где когда кто почему зачем же ли бы уже ещё еще тоже только очень всё все "
      "всегда сейчас теперь сегодня есть был была было быть будет может можно надо нужно могу "
      "хочу знаю хорошо плохо один два три вот ну привет пока спасибо пожалуйста работает",
      // Ukrainian, Belarusian and Bulgarian
      "ні немає нема ніколи нічого ніхто няма никога нищо никой "
      "він вона ми ви вони це що як де чи але або та вже ще дуже добре дякую аз съм това ще "
      "много",
      // Greek
      "δεν δε μη μην όχι οχι ποτέ τίποτα κανείς κανένας ούτε χωρίς "
      "ναι το τα οι τον την του της ένα μια και αλλά αν να θα με σε για από που πως τι είναι "
      "έχει εγώ εσύ αυτό πολύ τώρα εδώ καλά γεια ευχαριστώ",
      // Arabic
      "لا لم لن ما ليس ليست لست غير بدون بلا أبدا ابدا مش مو كلا "
      "نعم في من إلى الى على عن مع أن ان أو او لكن هل هو هي هم أنا انا أنت انت نحن هذا هذه "
      "ذلك كان كل قد جدا الآن هنا كيف لماذا شكرا مرحبا",
      // Persian and Urdu
      "نه نیست نیستم نمی هرگز هیچ نخیر ندارم نہیں نہ مت بغیر "
      "بله آره است هست را از به با در که این آن تو شما او یا اما خیلی خوب سلام ہاں ہے ہیں میں "
      "کا کی کے کو سے اور یہ وہ",
      // Hebrew
      "לא אין אל בלי ללא אף מעולם אינו "
      "כן יש של את על עם זה זאת אני אתה הוא היא אנחנו הם או אבל אם כי מה מי גם רק כל טוב תודה "
      "שלום",
      // Hindi and Marathi, and Hindi in Latin letters
      "नहीं नही ना मत बिना कभी नाही नको nahi nahin nhi mat "
      "हाँ हां है हैं था थी हूँ मैं तुम आप हम यह वह का की के को से में पर और या लेकिन भी क्या "
      "कुछ बहुत अच्छा आहे hai hain haan kya aur bhi",
      // Bengali, Tamil and Telugu
      "না নয় নেই নাই নি ছাড়া இல்லை அல்ல வேண்டாம் కాదు లేదు వద్దు "
      "হ্যাঁ আমি তুমি আপনি সে এই এবং কিন্তু কি আছে ভালো ஆம் நான் అవును నేను",
      // Chinese
      "不是 没有 沒有 不要 不会 不會 不能 不行 不对 不對 不好 不用 从不 "
      "是的 可以 好的 我们 我們 你们 你們 他们 他們 这个 這個 什么 什麼 但是 你好 谢谢 謝謝",
      // Japanese
      "ない いいえ いや ません ではない じゃない だめ ダメ なし 違う "
      "はい うん です ます ある いる する これ それ でも ありがとう こんにちは",
      // Korean
      "아니 아니요 아니오 아니야 아니다 아닙니다 없다 없어 없어요 없음 않다 않아 않아요 안돼 절대 "
      "전혀 "
      "있다 있어 있어요 나는 저는 우리 이거 그거 그리고 하지만 정말 너무 좋아 안녕 감사합니다",
      // Thai
      "ไม่ ไม่ใช่ ไม่ได้ ไม่มี อย่า "
      "ใช่ ได้ มี และ แต่ ครับ ค่ะ ขอบคุณ",
  });
  return languages;
}

}  // namespace unsaid::r9k::chat
