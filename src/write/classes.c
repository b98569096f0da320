#include "write/classes.h"

#include "schema/schema.h"
#include "write/failure.h"

static const char STARTING_LETTERS[] = "sgpu";
enum { ALL_LETTER = 'a', TIMES_LETTER = 't', OFF_SIGN = '-' };

static uint32_t classes_of_letter(char letter)
{
    uint32_t classes = 0;
    for (enum evl_class event_class = 0; event_class < EVL_CLASS_COUNT; event_class++) {
        char own = evl_class_info(event_class)->letter;
        if (own != 0 && (letter == own || letter == ALL_LETTER))
            classes |= 1U << event_class;
    }
    return classes;
}

static enum evl_status apply_letters(const char *letters, struct evl_class_choice *choice)
{
    for (const char *at = letters; *at; at++) {
        bool is_on = at == letters || at[-1] != OFF_SIGN;
        uint32_t classes = classes_of_letter(*at);
        if (classes != 0)
            choice->classes = is_on ? choice->classes | classes : choice->classes & ~classes;
        else if (*at == TIMES_LETTER)
            choice->has_times = is_on;
        else if (*at != OFF_SIGN)
            return evl_fail(evl_new_error(), EVL_ERROR_USAGE,
                            "'%c' in \"%s\" is not an event class; use s g p f u n T a t, "
                            "with - in front to switch one off",
                            *at, letters);
    }
    return EVL_OK;
}

enum evl_status evl_parse_classes(const char *letters, struct evl_class_choice *choice)
{
    /* A class that has no letter is always on. */
    *choice = (struct evl_class_choice){.classes = ~classes_of_letter(ALL_LETTER)};
    apply_letters(STARTING_LETTERS, choice);
    return apply_letters(letters ? letters : "", choice);
}
